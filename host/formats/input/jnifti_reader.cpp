#include <algorithm>

#include "layered_settings.hpp"
#include "setting_values.hpp"
#include "volume_files.hpp"

namespace mcxcl {

namespace {

/// A header's numbers, row after row, whether they are written as lists or as an annotated array.
std::vector<double> header_numbers(const Json& value, const std::string& path) {
    std::vector<double> numbers;
    if (value.is_object()) {
        const auto array = read_annotated(value, path);
        const auto rows = array.first_index_fastest ? array.shape.front() : 1;
        const auto columns = array.count() / rows;
        for (std::uint64_t index = 0; index < array.count(); ++index) {
            numbers.push_back(array[index / columns + rows * (index % columns)]);
        }
    } else if (value.is_array()) {
        for (const auto& entry : value) {
            const auto inner = header_numbers(entry, path);
            numbers.insert(numbers.end(), inner.begin(), inner.end());
        }
    } else if (!value.is_null()) {
        numbers.push_back(number_at(value, path));
    }
    return numbers;
}

double jnifti_unit(const Json& unit) {
    if (unit == "m" || unit == 1) {
        return 1e3;
    }
    return unit == "um" || unit == 3 ? 1e-3 : 1;
}

std::optional<Placement> jnifti_placement(const std::vector<double>& affine, const Json& space) {
    constexpr std::array space_names{"scanner_anat", "aligned_anat", "talairach", "mni_152", "template_other"};
    if (affine.size() < 12 || std::ranges::all_of(affine, [](double entry) { return entry == 0; })) {
        return std::nullopt;
    }
    Placement placement;
    for (std::size_t index = 0; index < 12; ++index) {
        placement.affine.at(index / 4).at(index % 4) = affine[index];
    }
    for (std::size_t code = 1; code <= space_names.size(); ++code) {
        if (space == code || space == space_names.at(code - 1)) {
            placement.space = static_cast<int>(code);
        }
    }
    return placement;
}

}  // namespace

NumericArray read_annotated(Json object, const std::string& path) {
    if (!is_jdata_array(object)) {
        throw InvalidValue(path, "is {}, but must be a JData array with _ArraySize_", quoted_value(object));
    }
    Warnings ignored;
    normalise_keys(object, array_settings(), path, ignored);
    normalise_values(object, array_settings(), path);
    return read_jdata_array(object, path);
}

VolumeImage read_jnifti(const Json& tree) {
    const auto numbers = [&](const std::string& key) {
        return header_numbers(value_at(tree, "NIFTIHeader." + key), "NIFTIHeader." + key);
    };
    const auto number = [&](const std::string& key) {
        const auto values = numbers(key);
        return values.empty() ? 0 : values.front();
    };
    auto array = read_annotated(value_at(tree, "NIFTIData"), "NIFTIData");
    array.rescale(number("ScaleSlope"), number("ScaleOffset"));
    VolumeImage image{to_voxel_records(std::move(array))};
    set_geometry(image, numbers("VoxelSize"), jnifti_placement(numbers("Affine"), value_at(tree, "NIFTIHeader.SForm")),
                 jnifti_unit(value_at(tree, "NIFTIHeader.Unit.L")));
    return image;
}

}  // namespace mcxcl
