#include "input_text.hpp"
#include "job_reader.hpp"
#include "photon_reader.hpp"
#include "validation.hpp"
#include "write_outputs.hpp"

namespace mcxcl {

namespace {

constexpr const char* seed_key = "Session.RNGSeed";

/// Scripts replay under the first run's ID. Its photons may have taken days, and the replay's would be fewer or have
/// no seeds.
void spare_photon_file(JobReader& reader) {
    auto& job = reader.job;
    for (const char* ending : {"", "_partial"}) {
        auto output = job.output;
        output.id += ending;
        if (std::error_code ignored;
            job.scene.detects() &&
            std::filesystem::equivalent(detections_path(output), reader.dump.photon_file, ignored)) {
            job.scene.recording.detections = false;
            reader.warn(seed_key, fmt::format("{} stays as it is, so the replayed photons are not written; to have "
                                              "them, give the replay another ID",
                                              reader.dump.photon_file.string()));
        }
    }
}

StoredPhotons given_photons(JobReader& reader) {
    const auto& scene = reader.job.scene;
    if (reader.given.seeds) {
        if (!reader.given.detections) {
            throw InputError("detphotons is missing, but replay needs the first run's detp beside its seeds");
        }
        return read_photon_arrays(*reader.given.seeds, *reader.given.detections, scene);
    }
    const auto& file = reader.dump.photon_file = reader.find_file(seed_key, true);
    auto photons = at_place(file.string(), [&] { return read_photon_file(file, scene); });
    spare_photon_file(reader);
    return photons;
}

}  // namespace

void read_replay(JobReader& reader) {
    if (reader.given.detections && !reader.given.seeds) {
        reader.warn(seed_key, "detphotons is ignored, since seed is no array of seeds");
    }
    auto& scene = reader.job.scene;
    if (!reader.replays()) {
        if (reader.job.output.save_seeds && scene.roulette_weight > 0) {
            reader.warn("Session.MinEnergy",
                        "Session.MinEnergy is above 0, so the saved seeds are unfit for replay: it would lack the "
                        "photons that roulette kills, and stop at one that survives it");
        }
        return;
    }
    scene.replay = Replay{reader["Session"].value("ReplayDet", 0)};
    if (std::exchange(scene.roulette_weight, 0.0F) > 0) {
        reader.warn(
            "Session.MinEnergy",
            fmt::format(
                "Session.MinEnergy is ignored, since replay plays no roulette{}",
                reader.has_stored_photons()
                    ? "; if the first run did, the photons that it killed are missing, and those that survived stray"
                    : ""));
    }
    if (reader["Session.DoJacobian"] == 1) {
        scene.recording.detections = false;
    }
}

void read_stored_photons(JobReader& reader) {
    auto& scene = reader.job.scene;
    const auto stored = std::make_shared<const StoredPhotons>(given_photons(reader));
    if (const int chosen = scene.replay->detector; stored->origins.empty()) {
        throw InvalidValue(seed_key, "gives no photon{}, so there is nothing to replay",
                           chosen > 0 ? fmt::format(" of detector {}", chosen) : "");
    }
    scene.replay->stored = stored;
    scene.photons = stored->origins.size();
    scene.seed = stored->origins.front().seed;
    reader.job.seed_is_from_clock = false;
    reader.job.output.repeat = 1;
    validate_stored_photons(scene);
}

}  // namespace mcxcl
