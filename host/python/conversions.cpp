#include "conversions.hpp"

#include <nanobind/stl/string.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "setting_values.hpp"

namespace mcxcl {

namespace {

constexpr int deepest_value = 16;

Json nested_json(nb::handle value, const std::string& key, int depth) {
    if (depth > deepest_value) {
        throw InputError("{} nests deeper than the limit of {}", key, deepest_value);
    }
    if (nb::isinstance<nb::bool_>(value)) {
        return nb::cast<bool>(value);
    }
    if (std::int64_t whole = 0; nb::try_cast(value, whole, false)) {
        return whole;
    }
    if (std::string text; nb::try_cast(value, text)) {
        return text;
    }
    if (nb::isinstance<nb::dict>(value)) {
        auto members = Json::object();
        for (const auto member : nb::borrow<nb::dict>(value)) {
            members[nb::str(member.first).c_str()] = nested_json(member.second, key, depth + 1);
        }
        return members;
    }
    if (nb::isinstance<nb::list>(value) || nb::isinstance<nb::tuple>(value)) {
        auto entries = Json::array();
        for (const auto entry : value) {
            entries.push_back(nested_json(entry, key, depth + 1));
        }
        return entries;
    }
    if (nb::hasattr(value, "tolist")) {
        return nested_json(value.attr("tolist")(), key, depth + 1);
    }
    if (double number = 0; nb::try_cast(value, number)) {
        return number;
    }
    throw InputError("{} holds a value of type {}, but must hold ordinary numbers or a text", key,
                     nb::inst_name(value).c_str());
}

nb::dlpack::dtype dtype_of(const ElementNames& names) {
    using enum nb::dlpack::dtype_code;
    const char kind = names.numpy.front();
    const auto code = kind == 'f' ? Float : kind == 'i' ? Int : UInt;
    return {static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(8 * names.bytes), 1};
}

nb::object owning_array(void* values, nb::dlpack::dtype dtype, const std::vector<std::uint64_t>& shape,
                        bool first_index_fastest, std::shared_ptr<void> owner) {
    using Owner = std::shared_ptr<void>;
    const nb::capsule keeper(new Owner(std::move(owner)),
                             [](void* kept) noexcept { delete static_cast<Owner*>(kept); });
    const std::vector<std::size_t> lengths(shape.begin(), shape.end());
    return nb::ndarray<nb::numpy>(values, lengths.size(), lengths.data(), keeper, nullptr, dtype,
                                  nb::device::cpu::value, 0, first_index_fastest ? 'F' : 'C')
        .cast();
}

nb::object jdata_to_numpy(Json object, const std::string& path) {
    const auto size = object.value("_ArraySize_", Json::array());
    if (size.is_array() && std::find(size.begin(), size.end(), 0) != size.end()) {
        // A file of no photons. As input, the reader has no use for an empty array.
        const auto type = object.value("_ArrayType_", Json());
        const auto* names = std::ranges::find_if(element_names, [&](const auto& entry) { return type == entry.jdata; });
        return nb::module_::import_("numpy").attr("zeros")(
            from_jdata(size, path), std::string(names == element_names.end() ? "f4" : names->numpy));
    }
    NumericArray array;
    {
        const nb::gil_scoped_release unlocked;
        array = read_annotated(std::move(object), path);
    }
    return to_numpy(std::move(array.bytes), array.element, array.shape, array.first_index_fastest);
}

}  // namespace

Json to_json(nb::handle value, const std::string& key) {
    return nested_json(value, key, 0);
}

nb::object from_jdata(Json tree, const std::string& path) {
    if (is_jdata_array(tree)) {
        return jdata_to_numpy(std::move(tree), path);
    }
    if (tree.is_object()) {
        nb::dict members;
        for (auto& member : tree.get_ref<Json::object_t&>()) {
            members[member.first.c_str()] = from_jdata(std::move(member.second), member_path(path, member.first));
        }
        return members;
    }
    if (tree.is_array()) {
        nb::list entries;
        for (auto& entry : tree) {
            entries.append(from_jdata(std::move(entry), path));
        }
        return entries;
    }
    if (tree.is_number()) {
        return tree.is_number_float() ? nb::cast(tree.get<double>()) : nb::cast(tree.get<std::int64_t>());
    }
    if (tree.is_string()) {
        return nb::cast(tree.get<std::string>());
    }
    return tree.is_boolean() ? nb::cast(tree.get<bool>()) : nb::none();
}

ArrayView view_of(const InputArray& array, std::string_view key) {
    const auto dtype = array.dtype() == nb::dtype<bool>() ? nb::dtype<std::uint8_t>() : array.dtype();
    const auto* names = std::ranges::find(element_names, dtype, dtype_of);
    if (names == element_names.end()) {
        throw InputError("{} must hold integers, booleans or floats of at most 64 bits", key);
    }
    ArrayView view{names->element, {}, true, {static_cast<const std::uint8_t*>(array.data()), array.nbytes()}};
    std::int64_t stride = 1;
    for (std::size_t axis = 0; axis < array.ndim(); ++axis) {
        view.shape.push_back(array.shape(axis));
        view.first_index_fastest &= array.shape(axis) == 1 || array.stride(axis) == stride;
        stride *= static_cast<std::int64_t>(array.shape(axis));
    }
    return view;
}

nb::object to_numpy(void* values, Element element, const std::vector<std::uint64_t>& shape, bool first_index_fastest,
                    std::shared_ptr<void> owner) {
    return owning_array(values, dtype_of(names_of(element)), shape, first_index_fastest, std::move(owner));
}

nb::object volume_to_numpy(const std::shared_ptr<float>& values, const std::vector<std::uint64_t>& shape,
                           bool is_complex) {
    constexpr nb::dlpack::dtype complex64{static_cast<std::uint8_t>(nb::dlpack::dtype_code::Complex), 64, 1};
    return owning_array(values.get(), is_complex ? complex64 : nb::dtype<float>(), shape, true, values);
}

}  // namespace mcxcl
