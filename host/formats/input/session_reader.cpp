#include <algorithm>
#include <chrono>
#include <cmath>

#include "input_text.hpp"
#include "job_reader.hpp"
#include "output_types.hpp"

namespace mcxcl {

namespace {

enum DebugBit : unsigned { debug_random = 1, debug_trajectories = 2, debug_progress = 4, debug_trajectories_only = 8 };

template <typename Enumeration, std::size_t count>
Enumeration named(const std::array<std::string_view, count>& names, const Json& name) {
    return static_cast<Enumeration>(std::ranges::find(names, name.get<std::string>()) - names.begin());
}

void read_photons_and_seed(const Json& session, Job& job) {
    const std::int64_t repeat = session["Repeat"];
    if (repeat == 0) {
        throw InvalidValue("Session.Repeat", "is 0, but must be positive (to multiply the photons) or negative");
    }
    job.output.repeat = static_cast<std::uint32_t>(std::max<std::int64_t>(repeat, 1));
    const double photons = session["Photons"].get<double>() * job.output.repeat;
    allowed::photons.require("Photons times Repeat", photons);
    job.scene.photons = static_cast<std::uint64_t>(photons);

    if (session["RNGSeed"].is_string()) {
        return;
    }
    std::int64_t seed = session["RNGSeed"];
    job.seed_is_from_clock = seed <= 0;
    if (job.seed_is_from_clock) {
        // The clock's finest unit, so that jobs started in the same second differ.
        seed = std::chrono::system_clock::now().time_since_epoch().count() % INT32_MAX + 1;
    }
    job.scene.seed = static_cast<std::uint32_t>(seed);
}

std::array<Face, 6> read_faces(const Json& value) {
    constexpr std::string_view boundary_letters = "_ramc";
    const auto letters = plain_name(value.get<std::string>());
    std::array<Face, 6> faces{};
    for (std::size_t at = 0; at < letters.size(); ++at) {
        const auto choice = (at < faces.size() ? boundary_letters : "01_").find(letters[at]);
        if (choice == std::string_view::npos || at >= 2 * faces.size()) {
            throw InvalidValue("Session.BCFlags", "is {}, but must be up to six of _ r a m c, then up to six of 0 1",
                               quoted_value(value));
        }
        if (at < faces.size()) {
            faces.at(at).boundary = static_cast<Boundary>(choice);
        } else {
            faces.at(at - faces.size()).detects = choice == 1;
        }
    }
    return faces;
}

constexpr const char* type_key = "Session.OutputType";

const OutputType& named_output_type(JobReader& reader) {
    const auto word = plain_name(reader["Session"].value("OutputType", "x"));
    const auto* type = word == "flux" ? nullptr : find_output_type(word);
    type = type == nullptr ? find_output_type(word.substr(0, 1)) : type;
    if (type == nullptr) {
        throw InvalidValue(type_key,
                           "is {}, but must begin with x, f, e or l; for replay with j, p, m, t, b, r or s; or for "
                           "adjoint Jacobians with a, d, u, v, w or q",
                           quoted_value(reader[type_key]));
    }
    if (word == "flux") {
        reader.warn(type_key, "as in MCX, \"flux\" begins with f and gives fluence; x gives fluence rate");
    }
    return *type;
}

OutputType read_output_type(JobReader& reader) {
    auto type = named_output_type(reader);
    // Most scene files name the type of their forward run, which a later request for a Jacobian outranks.
    const bool is_outranked =
        reader.settings.is_overlaid("Session.DoJacobian") && !reader.settings.is_overlaid(type_key);
    if (reader["Session.DoJacobian"] == 1 && !is_replay_sum(type.quantity) &&
        (reader[type_key].is_null() || is_outranked)) {
        type = *find_output_type("j");
    }
    if (type.quantity == Quantity::phased_path && !reader.replays()) {
        if (reader["Optode.Source"].value("Frequency", 0.0) == 0) {
            throw InvalidValue(type_key, "asks for the frequency domain, which needs Optode.Source.Frequency above 0");
        }
        type.quantity = Quantity::fluence_rate;
    }
    reader.dump.output_letter = type.letter;
    return type;
}

std::uint32_t read_record_fields(const Json& session, bool is_polarised) {
    std::uint32_t fields =
        session["SaveDataMask"].get<std::uint32_t>() & ~(is_polarised ? 0U : std::uint32_t{record_stokes});
    if (fields == 0) {
        fields = Recording{}.fields;
    }
    if (is_polarised) {
        fields |= record_partial_paths | record_exit_direction | record_launch_weight | record_stokes;
    }
    if (session["DoSaveExit"] != 0) {
        fields |= record_exit_position | record_exit_direction;
    }
    return session["DoDCS"] != 0 ? fields | record_momentum : fields;
}

void read_recording(JobReader& reader) {
    const auto& session = reader["Session"];
    const unsigned debug = session["DebugFlag"];
    if ((debug & debug_random) != 0) {
        throw InvalidValue("Session.DebugFlag",
                           "has R, but mcx-cl has no mode that fills the volume with random numbers");
    }
    if (session["DoSaveRef"] == 2) {
        throw InvalidValue("Session.DoSaveRef",
                           "is 2, but mcx-cl does not support MCX's experimental per-voxel path records");
    }
    const auto type = read_output_type(reader);
    reader.job.show_progress = (debug & debug_progress) != 0;
    const bool trajectories_only = (debug & debug_trajectories_only) != 0;
    auto& recording = reader.job.scene.recording;
    recording = {.volume = session["DoSaveVolume"] != 0 && !trajectories_only,
                 .quantity = type.quantity,
                 .normalization = static_cast<Normalization>(session["DoNormalize"].get<int>()),
                 .reflectance = session["DoSaveRef"] != 0,
                 .detections = session["DoPartialPath"] != 0 && !trajectories_only,
                 .fields = read_record_fields(session, is_given(reader["Domain.MieScatter"])),
                 .adjoint = type.adjoint};
    if (session.contains("Power")) {
        recording.power = session["Power"].get<double>();
    }
    if (session.contains("TimeBins")) {
        recording.time_bins = session["TimeBins"].get<std::uint32_t>();
    }
    if (recording.detections && session["DoPartialPath"] == 3) {
        allowed::photons.require("Session.MaxDetPhoton", session["MaxDetPhoton"]);
        recording.stop_after_detections = session["MaxDetPhoton"].get<std::uint64_t>();
    }
    if (trajectories_only || (debug & debug_trajectories) != 0) {
        recording.trajectory_points = session["MaxJumpDebug"];
    }
}

Gates read_gates(JobReader& reader) {
    const auto& forward = reader["Forward"];
    const double start = forward["T0"];
    const double end = forward["T1"];
    if (end <= start) {
        throw InvalidValue("Forward.T1", "is {}, but must be later than T0, which is {}", end, start);
    }
    const double width = forward.value("Dt", end - start);
    const double exact = (end - start) / width;
    const double count = std::floor(exact + 0.5);
    if (!allowed::gate_count.contains(count)) {
        throw InvalidValue("Forward.Dt", "is {}, which cuts T1 - T0 into {} gates, but there must be {}", width, count,
                           allowed::gate_count.text());
    }
    // Times that passed through 32-bit floats are off by parts in 1e7.
    if (std::abs(exact - count) > 1e-6 * std::max(end, -start) / width) {
        reader.warn("Forward.Dt", fmt::format("T1 - T0 is {:.6g} gates; that is rounded to {}, which end at {:.6g} s",
                                              exact, count, start + count * width));
    }
    return {start, width, static_cast<std::uint32_t>(count)};
}

}  // namespace

void read_session(JobReader& reader) {
    const auto& session = reader["Session"];
    auto& output = reader.job.output;
    if (is_given(reader["Session.ID"])) {
        output.id = session["ID"];
    }
    output.root = session.value("RootPath", "");
    output.format = named<OutputFormat>(output_format_names, session["OutputFormat"]);
    output.compression = named<Compression>(compression_names, session["ZipType"]);
    output.save_seeds = session["DoSaveSeed"] != 0;
    read_photons_and_seed(session, reader.job);
    read_recording(reader);

    auto& scene = reader.job.scene;
    scene.gates = read_gates(reader);
    scene.faces = read_faces(session["BCFlags"]);
    scene.reflect = session["DoMismatch"] != 0;
    scene.specular = session["DoSpecular"] != 0;
    scene.time_before_entry = session["VoidTime"] != 0;
    scene.roulette_weight = session["MinEnergy"];
    if (constexpr int never = 1'000'000'000; session["GScatter"] < never) {
        scene.isotropic_after = session["GScatter"].get<std::uint32_t>();
    }
}

}  // namespace mcxcl
