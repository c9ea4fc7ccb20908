#include <algorithm>
#include <iterator>

#include "compression.hpp"
#include "output_settings.hpp"
#include "setting_forms.hpp"

namespace mcxcl::setting_forms {

namespace {

/// Those that MCX's own dump has, in its order.
std::vector<Setting> dumped_members() {
    using enum ValueType;
    return {
        keyed("session", {"ID", text, "Stem of the output files' names", "s,session"}),
        keyed("nphoton", {"Photons", integer, "Number of photons", "n,photon", "1e6", false, allowed::photons}),
        keyed("seed", {.key = "RNGSeed",
                       .type = integer,
                       .help = "Random seed, where 0 or less takes one from the clock; or a .mch, .jdat, .jdt or .jdb "
                               "file of photons to replay",
                       .flags = "E,seed",
                       .fallback = "1648335518",
                       .range = Interval{-9e18, UINT32_MAX},
                       .may_be_photon_file = true}),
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
                              "transfer, X exit position, V exit direction, W launch weight, I Stokes vector",
                              "w,savedetflag", "DP", false, Interval{0, 255}},
                             {{"d", 1}, {"s", 2}, {"p", 4}, {"m", 8}, {"x", 16}, {"v", 32}, {"w", 64}, {"i", 128}})),
        choice_setting({"OutputFormat", choice, "File format", "F,outputformat", "jnii"},
                       numbered(output_format_names)),
        keyed("outputtype", {"OutputType", text,
                             "By first letter: x fluence rate (the default), f fluence, e deposited energy, l path "
                             "length; the replay sums j path, p scatterings, m momentum transfer, t and b path and "
                             "scatterings times the time of flight, r and s the same with their phase; adjoint "
                             "Jacobians by a mua, d D, u mus, v mus', w mua and D, q mua and mus'",
                             "O,outputtype"}),
    };
}

std::vector<Setting> further_members() {
    using enum ValueType;
    return {
        keyed("jacobian", level_setting("DoJacobian", "jacobian", "",
                                        "Detect photons and replay them in one run, with no photon file; the output "
                                        "type is then j by default")),
        keyed("replaydet",
              {"ReplayDet", integer, "In replay: 0 pools the detectors, -1 keeps them apart, k uses only the k-th",
               "Y,replaydet", "", false, Interval{-1, allowed::optode_count.most}}),
        keyed("lags", {"Lags",
                       numbers,
                       "Delays at which g1 is given, in s; without them 200 from 1e-7 to 0.1",
                       "lags",
                       "",
                       false,
                       allowed::lag,
                       {0, allowed::lag_count.most}}),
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
        keyed("istrajstokes",
              level_setting("DoTrajStokes", "trajstokes", "", "Stokes vectors in trajectories; not supported")),
        choice_setting({"ZipType", choice, "Compression of JData arrays", "Z,zip", "zlib"},
                       numbered(compression_names)),
    };
}

}  // namespace

std::vector<Setting> session_members() {
    auto members = dumped_members();
    std::ranges::move(further_members(), std::back_inserter(members));
    return members;
}

}  // namespace mcxcl::setting_forms
