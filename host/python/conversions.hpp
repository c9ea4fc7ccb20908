// Values between Python and the library. Everything here needs the GIL.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <memory>
#include <string>
#include <vector>

#include "array_view.hpp"

namespace mcxcl {

namespace nb = nanobind;

/// Contiguous in either order.
using InputArray = nb::ndarray<nb::ro, nb::any_contig, nb::device::cpu>;

/// Of numbers, texts, and lists, tuples, dicts and NumPy arrays of them. Throws InputError, which names `key`.
Json to_json(nb::handle value, const std::string& key);

/// JData arrays become NumPy arrays. Throws InputError.
nb::object from_jdata(Json tree, const std::string& path);

/// Throws InputError, which names `key`, for elements that are not plain numbers.
ArrayView view_of(const InputArray& array, std::string_view key);

nb::object to_numpy(void* values, Element element, const std::vector<std::uint64_t>& shape, bool first_index_fastest,
                    std::shared_ptr<void> owner);

/// With x fastest. Real and imaginary parts alternate.
nb::object volume_to_numpy(const std::shared_ptr<float>& values, const std::vector<std::uint64_t>& shape,
                           bool is_complex);

/// The array takes over the vector's memory.
template <typename Value>
nb::object to_numpy(std::vector<Value> values, Element element, const std::vector<std::uint64_t>& shape,
                    bool first_index_fastest = true) {
    const auto owner = std::make_shared<std::vector<Value>>(std::move(values));
    return to_numpy(owner->data(), element, shape, first_index_fastest, owner);
}

}  // namespace mcxcl
