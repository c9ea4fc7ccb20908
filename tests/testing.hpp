// Catch2, version 2 or 3, under one set of names.
#pragma once

#include <string>

#if CATCH_MAJOR_VERSION >= 3
#include <catch2/catch_all.hpp>
inline auto mentions(const std::string& text) {
    return Catch::Matchers::ContainsSubstring(text);
}
#else
#include <catch2/catch.hpp>
inline auto mentions(const std::string& text) {
    return Catch::Matchers::Contains(text);
}
#endif

using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;
