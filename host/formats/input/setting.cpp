#include "setting.hpp"

#include <span>

#include "compression.hpp"
#include "media_format.hpp"
#include "output_settings.hpp"

namespace mcxcl {

namespace {

constexpr Interval any_count{0, allowed::photons.most};
constexpr Interval any_coefficient{0, allowed::optical_depth.most / allowed::voxel_size.least};

Setting level_setting(std::string_view key, std::string_view flags, std::string_view fallback, std::string_view help,
                      double highest = 1) {
    return {key, ValueType::level, help, flags, fallback, false, Interval{0, highest}};
}

Setting choice_setting(Setting setting, std::vector<Choice> choices) {
    setting.choices = std::move(choices);
    return setting;
}

Setting group(std::string_view key, ValueType type, std::string_view help, std::vector<Setting> members) {
    return {.key = key, .type = type, .help = help, .members = std::move(members)};
}

Setting needed(Setting setting) {
    setting.required = true;
    return setting;
}

Setting keyed(std::string_view keyword, Setting setting) {
    setting.keyword = keyword;
    return setting;
}

Setting or_array(Setting setting) {
    setting.may_be_array = true;
    return setting;
}

std::vector<Choice> numbered(std::span<const std::string_view> names) {
    std::vector<Choice> choices;
    for (const auto name : names) {
        choices.push_back({name, static_cast<int>(choices.size())});
    }
    return choices;
}

std::vector<Choice> media_format_choices() {
    std::vector<Choice> choices;
    for (const auto& format : media_formats()) {
        choices.push_back({format.name, format.code});
    }
    return choices;
}

std::vector<Setting> session_members() {
    using enum ValueType;
    return {
        keyed("session", {"ID", text, "Stem of the output files' names", "s,session"}),
        keyed("nphoton", {"Photons", integer, "Number of photons", "n,photon", "1e6", false, allowed::photons}),
        keyed("seed", {"RNGSeed", integer, "Random seed; 0 or less takes one from the clock", "E,seed", "1648335518",
                       false, Interval{-9e18, UINT32_MAX}}),
        keyed("isreflect",
              level_setting("DoMismatch", "b,reflect", "1", "Reflect and refract wherever the index changes")),
        keyed("issave2pt", level_setting("DoSaveVolume", "S,save2pt", "1", "Record and write the volume output")),
        keyed("isnormalized", level_setting("DoNormalize", "U,normalize", "1",
                                            "Normalise the volume: 0 no, 1 yes, 2 all but reflectance", 2)),
        keyed("issavedet", level_setting("DoPartialPath", "d,savedet", "1",
                                         "Record detected photons; 3 also stops once -H are found", 3)),
        keyed("issaveref",
              level_setting("DoSaveRef", "X,saveref", "0", "Store escaping weight, negated, in label-0 voxels", 2)),
        keyed("issaveexit", level_setting("DoSaveExit", "x,saveexit", "0", "Record exit positions and directions")),
        keyed("issaveseed", level_setting("DoSaveSeed", "q,saveseed", "0", "Record each detected photon's seed")),
        keyed("autopilot",
              level_setting("DoAutoThread", "A,autopilot", "1", "No effect: threads are chosen unless -t is given")),
        keyed("ismomentum", level_setting("DoDCS", "m,momentum", "0", "Record momentum transfer")),
        keyed("isspecular", level_setting("DoSpecular", "V,specular", "0",
                                          "Reflect and refract where light first enters from outside")),
        {"RootPath", text, "Folder for the output files", "root"},
        keyed("debuglevel", choice_setting({"DebugFlag", letters, "M trajectories, T trajectories only, P progress bar",
                                            "D,debug", "0", false, Interval{0, 15}},
                                           {{"r", 1}, {"m", 2}, {"p", 4}, {"t", 8}})),
        keyed("savedetflag",
              choice_setting({"SaveDataMask", letters,
                              "Fields of a detected photon: D detector, S scatter counts, P partial paths, M momentum "
                              "transfer, X exit position, V exit direction, W launch weight",
                              "w,savedetflag", "DP", false, Interval{0, 255}},
                             {{"d", 1}, {"s", 2}, {"p", 4}, {"m", 8}, {"x", 16}, {"v", 32}, {"w", 64}, {"i", 128}})),
        choice_setting({"OutputFormat", choice, "File format", "F,outputformat", "jnii"},
                       numbered(output_format_names)),
        keyed("outputtype",
              {"OutputType", text, "By first letter: x fluence rate, f fluence, e deposited energy, l path length",
               "O,outputtype", "x"}),
        keyed("power",
              {"Power", real, "Power of all sources together, in W; the volume is then in W/cm^2, or W/cm^3 for type e",
               "power", "", false, allowed::power}),
        keyed("timebins", {"TimeBins", integer,
                           "Bins of a detector's time-of-flight curve; without it the gates, or 100 for one gate",
                           "time-bins", "", false, allowed::time_bins}),
        keyed("bc",
              {"BCFlags", text,
               "Faces -x -y -z +x +y +z: _ as -b says, r Fresnel, a absorbing, m mirror, c cyclic; then six of 0 or 1, "
               "where 1 makes the face a detector",
               "B,bc", "______"}),
        keyed("maxdetphoton", {"MaxDetPhoton", integer, "Detections after which -d 3 stops", "H,maxdetphoton", "1e6",
                               false, any_count}),
        keyed("minenergy", {"MinEnergy", real, "Weight below which a photon plays roulette", "e,minenergy", "0", false,
                            Interval{0, allowed::weight.most}}),
        keyed("respin",
              {"Repeat", integer, "If positive, multiplies the photons", "r,repeat", "1", false, Interval{-1e9, 1e9}}),
        keyed("voidtime",
              level_setting("VoidTime", "voidtime", "1", "Count the time of flight before light enters tissue")),
        keyed("gscatter",
              {"GScatter", integer, "Scatterings after which a photon scatters isotropically with mus (1 - g)",
               "gscatter", "1e9", false, Interval{0, UINT32_MAX}}),
        keyed("maxjumpdebug", {"MaxJumpDebug", integer, "Most trajectory points to keep", "maxjumpdebug", "1e7", false,
                               allowed::photons}),
        choice_setting({"ZipType", choice, "Compression of JData arrays", "Z,zip", "zlib"},
                       numbered(compression_names)),
    };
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
        keyed("polprop", {"MieScatter", anything, "Polarised light is not supported yet"}),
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
        keyed("srcid", {"ID", integer, "With several sources: 0 sums them, -1 keeps them apart, k uses only the k-th",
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
              {"Frequency", real, "Modulation in Hz; only 0 is supported yet", "", "", false, Interval{0, 1e30}}),
        keyed("lambda", {"WaveLength", anything, "Only for polarised light"}),
        keyed("srciquv", {"IQUV", anything, "Only for polarised light"}),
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
                     {"Dir", anything, "Only for adjoint output"}})),
    };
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
