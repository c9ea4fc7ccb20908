#include "setting.hpp"

#include "compression.hpp"
#include "media_format.hpp"
#include "setting_forms.hpp"

namespace mcxcl {

using namespace setting_forms;

namespace {

constexpr Interval any_coefficient{0, allowed::optical_depth.most / allowed::voxel_size.least};

std::vector<Choice> media_format_choices() {
    std::vector<Choice> choices;
    for (const auto& format : media_formats()) {
        choices.push_back({format.name, format.code});
    }
    return choices;
}

std::vector<Setting> forward_members() {
    using enum ValueType;
    return {
        keyed("tstart", {"T0", real, "Start of the first gate, in s", "", "0", false, allowed::time}),
        keyed("tend", {"T1", real, "End of the last gate, in s", "", "5e-9", false, allowed::time}),
        keyed("tstep",
              {"Dt", real, "Width of a gate, in s; without it there is one gate", "", "", false, allowed::gate_width}),
    };
}

std::vector<Setting> domain_members() {
    using enum ValueType;
    return {
        choice_setting({"MediaFormat", choice, "What a voxel holds", "K,mediabyte", "byte"}, media_format_choices()),
        keyed("unitinmm", {"LengthUnit", real, "Edge of a voxel, in mm", "u,unitinmm", "", false, allowed::voxel_size}),
        keyed("prop", needed(group("Media", media, "Row k describes label k; row 0 is the outside",
                                   {{"mua", real, "Absorption coefficient, in 1/mm", "", "", true, any_coefficient},
                                    {"mus", real, "Scattering coefficient, in 1/mm", "", "", true, any_coefficient},
                                    {"g", real, "Mean cosine of scattering", "", "", true, allowed::cosine},
                                    {"n", real, "Refractive index", "", "", true, allowed::index}}))),
        {"Dim", numbers, "Voxels along x, y and z", "", "", false, allowed::axis_length, {3, 3}},
        keyed("issrcfrom0", level_setting("OriginType", "z,srcfrom0", "0",
                                          "1 puts the grid's corner at (0, 0, 0), and 0 at (1, 1, 1)")),
        {"VolumeFile", text, "Raw voxels, or a .json, .nii, .nii.gz, .jnii, .bnii or .npy file"},
        level_setting("RowMajor", "a,array", "0", "1 if a raw volume file has z fastest, 0 if x"),
        keyed("steps", {"Step",
                        numbers,
                        "Three equal voxel edges, in mm; serves if LengthUnit is 1",
                        "",
                        "",
                        false,
                        allowed::voxel_size,
                        {3, 3}}),
        keyed("invcdf", {"InverseCDF", numbers, "Quantiles of the scattering cosine, which replace g", "", "", false,
                         allowed::cosine}),
        {"Affine",
         rows,
         "Three rows that take a voxel's index to mm, for the output's header",
         "",
         "",
         false,
         Interval{-1e30, 1e30},
         {4, 4}},
        {"AffineSpace", integer, "NIfTI's code of the space that Affine leads to", "", "", false, Interval{1, 5}},
        keyed("splitvoxels",
              level_setting("SplitVoxels", "split-voxels", "",
                            "Follow the surfaces of spheres and cylinders with a plane in each voxel that they cut")),
        keyed("brownian", {"Brownian", numbers,
                           "Coefficients of Brownian motion for the detectors' g1, in mm^2/s: one for all media, or "
                           "one for each from medium 1 on",
                           "brownian", "", false, allowed::brownian}),
        keyed("polprop", group("MieScatter", media, "For polarised light: the spheres in each medium from 1 on",
                               {{"mua", real, "Absorption coefficient, in 1/mm", "", "", true, any_coefficient},
                                {"radius", real, "Of a sphere, in um", "", "", true, Interval{0, 1e12}},
                                {"rho", real, "Spheres per um^3; counts only if the medium's mus is 0", "", "", true,
                                 Interval{0, 1e12}},
                                {"nsph", real, "Refractive index of the spheres", "", "", true, allowed::index},
                                {"nmed", real, "Refractive index around them", "", "", true, allowed::index}})),
        {"CacheBoxP0", anything, "No effect"},
        {"CacheBoxP1", anything, "No effect"},
    };
}

std::vector<Setting> source_members() {
    using enum ValueType;
    return {
        keyed("srctype",
              {"Type", text, "The name of a file in cl/sources, such as pencil, disk or pattern", "", "pencil"}),
        keyed("srcpos", {"Pos",
                         rows,
                         "Position in voxels, then optionally the weight; a row for each source",
                         "",
                         "",
                         true,
                         {},
                         {3, 4}}),
        keyed("srcdir", {"Dir", rows, "Direction, then optionally the focal length", "", "", true, {}, {3, 4}}),
        keyed("srcparam1", {"Param1", rows, "Parameters of the type", "", "0", false, {}, {1, 4}}),
        keyed("srcparam2", {"Param2", rows, "Further parameters of the type", "", "0", false, {}, {1, 4}}),
        keyed("srcnum", {"SrcNum", integer, "Patterns that share each photon", "", "", false, Interval{0, 65535}}),
        {"Weight", real, "Weight of the first source"},
        keyed("srcid", {"ID", integer,
                        "With several sources: 0 sums them, -1 keeps them apart, k uses only the k-th; -2 is -1 with "
                        "the detectors as further sources",
                        "srcid", "0", false, Interval{-2, allowed::optode_count.most}}),
        keyed(
            "srcpattern",
            or_array(group("Pattern", record, "Weights of a pattern or pattern3d source: pattern fastest, then x, y, z",
                           {{"Nx", integer, "Cells along x", "", "", false, any_count},
                            {"Ny", integer, "Cells along y", "", "", false, any_count},
                            {"Nz", integer, "Cells along z", "", "", false, any_count},
                            {"Data", anything, "A flat list, or the name of a file of 32-bit floats", "", "", true}}))),
        keyed("angleinvcdf", {"AngleInverseCDF", numbers, "Quantiles of the launch angle, in units of pi", "", "",
                              false, Interval{0, 1}}),
        keyed("omega",
              {"Frequency", real, "Of the source's modulation, in Hz", "frequency", "", false, allowed::frequency}),
        keyed("lambda", {"WaveLength", real, "In a vacuum, in nm; for polarised light and g1", "wavelength", "", false,
                         Interval{0, allowed::wavelength.most}}),
        keyed("srciquv", {"IQUV",
                          numbers,
                          "Stokes vector of polarised light; without it 1, 0, 0, 0",
                          "",
                          "",
                          false,
                          Interval{-1e20, 1e20},
                          {4, 4}}),
    };
}

std::vector<Setting> optode_members() {
    using enum ValueType;
    return {
        needed(group("Source", section, "Where and how light is launched", source_members())),
        keyed("detpos",
              group("Detector", records, "Spheres that record the photons which leave the tissue within them",
                    {{"Pos", numbers, "Centre, in voxels", "", "", true, allowed::coordinate, {3, 3}},
                     {"R", real, "Radius, in voxels; a negative one hides what it covers from later detectors", "", "",
                      true, allowed::coordinate},
                     {"Dir",
                      numbers,
                      "Direction into the tissue, then optionally the focal length, for when it serves as a source",
                      "",
                      "",
                      false,
                      {},
                      {3, 4}}})),
    };
}

Setting drawing_settings() {
    auto drawing = shape_settings();
    drawing.key = "Drawing";
    drawing.help = "Shape commands that are drawn on top of the volume, as those of -P are";
    return drawing;
}

/// Every setting in which `names` is not empty, by the last of them.
void collect_named(const Setting& setting, const std::string& path, std::string_view Setting::*names,
                   std::vector<SettingFlag>& found) {
    if (const auto list = setting.*names; !list.empty()) {
        found.push_back({path, std::string(list.substr(list.find(',') + 1)), &setting});
    }
    for (const auto& member : setting.members) {
        collect_named(member, member_path(path, member.key), names, found);
    }
}

}  // namespace

const Setting& scene_settings() {
    using enum ValueType;
    static const Setting root =
        group("", section, "A scene for mcx-cl",
              {
                  group("Session", section, "The run and its output", session_members()),
                  group("Forward", section, "The time gates", forward_members()),
                  needed(group("Domain", section, "The volume and its media", domain_members())),
                  needed(group("Optode", section, "Sources and detectors", optode_members())),
                  or_array(shape_settings()),
                  drawing_settings(),
                  {"$schema", anything, "Where an editor finds the schema"},
                  {"_DataInfo_", anything, "No effect"},
                  {"Help", anything, "No effect"},
                  {"MCX_Shape_Command_Help", anything, "No effect"},
              });
    return root;
}

const Setting& array_settings() {
    using enum ValueType;
    static const Setting array =
        group("", record, "A JData array",
              {
                  {"_ArrayType_", text, "Type of the elements, such as uint8 or single", "", "", true},
                  {"_ArraySize_", numbers, "Length of each axis", "", "", true, allowed::photons, {1, 8}},
                  {"_ArrayOrder_", text, "r if the last index is fastest, c if the first", "", "r"},
                  {"_ArrayData_", anything, "A flat list of the elements, or their bytes in base64"},
                  choice_setting({"_ArrayZipType_", choice, "Compression", "", "zlib"}, numbered(compression_names)),
                  {"_ArrayZipSize_", anything, "No effect"},
                  {"_ArrayZipData_", anything, "The compressed elements, in base64"},
              });
    return array;
}

std::vector<SettingFlag> setting_flags() {
    std::vector<SettingFlag> flags;
    collect_named(scene_settings(), "", &Setting::flags, flags);
    return flags;
}

std::vector<SettingFlag> setting_keywords() {
    std::vector<SettingFlag> keywords;
    collect_named(scene_settings(), "", &Setting::keyword, keywords);
    return keywords;
}

std::string member_path(std::string_view parent, std::string_view key) {
    return std::string(parent).append(parent.empty() ? "" : ".").append(key);
}

}  // namespace mcxcl
