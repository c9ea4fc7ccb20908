#pragma once

#include <cmath>

#include "scene.hpp"

namespace mcxcl {

template <typename Real = float>
constexpr std::array<Real, 3> difference(const std::array<Real, 3>& a, const std::array<Real, 3>& b) {
    return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

template <typename Real = float>
constexpr std::array<Real, 3> scaled(const std::array<Real, 3>& a, Real factor) {
    return {a[0] * factor, a[1] * factor, a[2] * factor};
}

template <typename Real = float>
constexpr Real dot(const std::array<Real, 3>& a, const std::array<Real, 3>& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

template <typename Real = float>
constexpr std::array<Real, 3> cross(const std::array<Real, 3>& a, const std::array<Real, 3>& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

template <typename Real = float>
Real length(const std::array<Real, 3>& a) {
    return std::sqrt(dot(a, a));
}

}  // namespace mcxcl
