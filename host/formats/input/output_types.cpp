#include "output_types.hpp"

#include <algorithm>

namespace mcxcl {

std::span<const OutputType> output_types() {
    using enum Quantity;
    using enum AdjointKind;
    static const std::vector<OutputType> types{
        {'x', {"flux"}, fluence_rate},
        {'f', {"fluence"}, fluence},
        {'e', {"energy"}, energy},
        {'l', {"length"}, path_length},
        {'j', {"jacobian", "wl"}, mean_path},
        {'p', {"nscat", "wp"}, mean_scatters},
        {'m', {"wm"}, mean_momentum},
        {'t', {"wltof"}, timed_path},
        {'b', {"wptof"}, timed_scatters},
        {'r', {"rf"}, phased_path},
        {'s', {"rfmus"}, phased_scatters},
        {'a', {"adjoint"}, fluence, {mua}},
        {'d', {"adjoint_dcoeff"}, fluence, {diffusion}},
        {'u', {"adjoint_mus"}, fluence, {mus}},
        {'v', {"adjoint_musp"}, fluence, {reduced_mus}},
        {'w', {"adjoint_mua_d"}, fluence, {mua, diffusion}},
        {'q', {"adjoint_mua_musp"}, fluence, {mua, reduced_mus}},
    };
    return types;
}

const OutputType* find_output_type(std::string_view word) {
    const auto types = output_types();
    const auto found = std::ranges::find_if(types, [&](const OutputType& type) {
        return word == std::string_view(&type.letter, 1) || word == type.names[0] || word == type.names[1];
    });
    return word.empty() || found == types.end() ? nullptr : &*found;
}

}  // namespace mcxcl
