#include "image_file.hpp"

#include <nifti1.h>
#include <nifti2.h>

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>

namespace mcxcl {

namespace {

constexpr std::size_t time_axis = 3;

template <typename Header>
void write_header_as(const Image& image, const std::optional<Placement>& placement, bool data_follow,
                     std::string_view magic, std::ostream& stream) {
    using Real = decltype(Header::toffset);
    constexpr double microseconds = 1e6;
    constexpr std::uint32_t no_extensions = 0;
    const JDataArray& array = image.array;

    Header header{};
    header.sizeof_hdr = sizeof header;
    header.datatype = array.type == "single" ? DT_FLOAT32 : (array.type == "uint16" ? DT_UINT16 : DT_UINT32);
    header.bitpix = array.type == "uint16" ? 16 : 32;
    header.dim[0] = static_cast<std::int16_t>(array.shape.size());
    for (std::size_t axis = 0; axis < array.shape.size(); ++axis) {
        header.dim[axis + 1] = array.shape[axis];
        header.pixdim[axis + 1] =
            static_cast<Real>(image.spacing[axis] * (axis == time_axis && image.start_time ? microseconds : 1));
    }
    header.vox_offset = data_follow ? sizeof header + sizeof no_extensions : 0;
    header.xyzt_units = NIFTI_UNITS_MM | NIFTI_UNITS_USEC;
    header.toffset = static_cast<Real>(image.start_time.value_or(0) * microseconds);
    image.provenance.line().copy(header.descrip, sizeof header.descrip - 1);
    if (placement) {
        header.sform_code = static_cast<std::int16_t>(placement->space);
        for (std::size_t column = 0; column < 4; ++column) {
            header.srow_x[column] = static_cast<Real>(placement->affine[0][column]);
            header.srow_y[column] = static_cast<Real>(placement->affine[1][column]);
            header.srow_z[column] = static_cast<Real>(placement->affine[2][column]);
        }
    }
    magic.copy(header.magic, sizeof header.magic);
    header.magic[1] = data_follow ? '+' : 'i';

    write_bytes(stream, bytes_of(header));
    if (data_follow) {
        write_bytes(stream, bytes_of(no_extensions));
    }
}

nlohmann::ordered_json jnifti_header(const Image& image, const OutputSettings& settings) {
    const auto& shape = image.array.shape;
    const auto placement = settings.placement.value_or(Placement{{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}});
    return {{"NIIHeaderSize", sizeof(nifti_1_header)},
            {"Dim", shape},
            {"Param1", 0},
            {"Param2", 0},
            {"Param3", 0},
            {"Intent", 0},
            {"DataType", image.array.type},
            {"BitDepth", 32},
            {"FirstSliceID", 0},
            {"VoxelSize", image.spacing},
            {"Orientation", {{"x", "r"}, {"y", "a"}, {"z", "s"}}},
            {"ScaleSlope", 1},
            {"ScaleOffset", 0},
            {"LastSliceID", shape.size() > time_axis ? shape[time_axis] : 1},
            {"SliceType", 1},
            {"Unit", {{"L", "mm"}, {"T", "s"}}},
            {"MaxIntensity", 1},
            {"MinIntensity", 0},
            {"SliceTime", 0},
            {"TimeOffset", image.start_time.value_or(0)},
            {"Description", image.provenance.line()},
            {"AuxFile", ""},
            {"QForm", 0},
            {"SForm", placement.space},
            {"Quatern", {{"b", 0}, {"c", 0}, {"d", 0}}},
            {"QuaternOffset", {{"x", 0}, {"y", 0}, {"z", 0}}},
            {"Affine", placement.affine},
            {"Name", settings.id},
            {"NIIFormat", "jnifti"}};
}

}  // namespace

void write_nifti_header(const Image& image, const std::optional<Placement>& placement, bool data_follow,
                        std::ostream& stream) {
    using namespace std::string_view_literals;
    if (std::ranges::max(image.array.shape) <= std::numeric_limits<std::int16_t>::max()) {
        write_header_as<nifti_1_header>(image, placement, data_follow, "n+1\0"sv, stream);
    } else {
        write_header_as<nifti_2_header>(image, placement, data_follow, "n+2\0\r\n\032\n"sv, stream);
    }
}

void write_jnifti(const Image& image, const OutputSettings& settings, std::ostream& stream) {
    nlohmann::ordered_json info{{"JNIFTIVersion", "0.5"}, {"AnnotationFormat", "https://neurojson.org/jnifti/draft1"}};
    info.update(data_info(image.provenance, settings));
    JDataWriter writer(settings.compression);
    write_tree(writer,
               {{"_DataInfo_", info},
                {"NIFTIHeader", jnifti_header(image, settings)},
                {"NIFTIData", writer.embed(image.array)}},
               settings, stream);
}

}  // namespace mcxcl
