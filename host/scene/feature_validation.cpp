// Replay, the frequency domain, adjoint output, correlation, polarised light and split voxels, and which go together.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "mie.hpp"
#include "scene_limits.hpp"
#include "validation.hpp"

namespace mcxcl {

namespace {

/// Something that a feature may not be able to go with.
struct Circumstance {
    bool holds;
    const char* key;
    const char* name;
};

void refuse_with(std::string_view feature, std::initializer_list<Circumstance> others) {
    for (const auto& other : others) {
        if (other.holds) {
            throw InvalidValue(other.key, "asks for {}, but mcx-cl does not support {} with that", other.name, feature);
        }
    }
}

struct Circumstances {
    explicit Circumstances(const Scene& whole) : scene(whole) {}

    const Scene& scene;
    const Volume& volume = scene.volume;
    const Recording& recording = scene.recording;

    Circumstance voxel_media{!volume.mua.empty() || !volume.mus.empty() || !volume.g.empty() || !volume.n.empty(),
                             "Domain.MediaFormat", "per-voxel media"};
    Circumstance mixtures{!volume.mixtures.empty(), "Domain.MediaFormat", "mixtures of labels"};
    Circumstance flat{scene.flat_axis().has_value(), "Domain.Dim", "a 2-D domain"};
    Circumstance shared_patterns{scene.source.pattern_count > 1, "Optode.Source.SrcNum", "shared patterns"};
    Circumstance path_length{recording.volume && recording.quantity == Quantity::path_length, "Session.OutputType",
                             "path lengths"};
    Circumstance reflectance{recording.volume && recording.reflectance, "Session.DoSaveRef", "reflectance"};
    Circumstance power{recording.volume && recording.power, "Session.Power", "watts"};
};

void require_one_for_each_medium(const Scene& scene, const std::string& key, std::size_t count) {
    if (count + 1 != scene.media.size()) {
        throw InvalidValue(key, "has {} entries, but must have one for each of the {} rows of Domain.Media after row 0",
                           count, std::ssize(scene.media) - 1);
    }
}

void require_wavelength(const Scene& scene, std::string_view user) {
    if (!allowed::wavelength.contains(scene.wavelength)) {
        throw InvalidValue("Optode.Source.WaveLength", "is {}, but {} needs one {} nm",
                           scene.wavelength == 0 ? "missing" : fmt::format("{}", scene.wavelength), user,
                           allowed::wavelength.text());
    }
}

void require_detectors(const Scene& scene, std::string_view user) {
    if (!scene.has_detectors()) {
        throw InvalidValue("Optode.Detector", "is empty, but {} needs a detector or a detecting face", user);
    }
}

void check_replay(const Scene& scene, const Circumstances& asked) {
    const auto& recording = scene.recording;
    if (is_replay_sum(recording.quantity)) {
        if (!scene.replay) {
            throw InvalidValue("Session.OutputType",
                               "asks for a sum over replayed photons, so it needs the seeds of an earlier run (-E "
                               "FILE) or --jacobian");
        }
        refuse_with("replay sums", {asked.reflectance, asked.power});
    }
    if (!scene.replay) {
        return;
    }
    refuse_with("replay", {asked.voxel_media,
                           asked.mixtures,
                           asked.shared_patterns,
                           asked.path_length,
                           {recording.stop_after_detections.has_value(), "Session.DoPartialPath",
                            "a stop after so many detections"},
                           {scene.roulette_weight > 0, "Session.MinEnergy", "roulette"},
                           {recording.correlation.has_value(), "Domain.Brownian", "the autocorrelation g1"},
                           {!recording.adjoint.empty(), "Session.OutputType", "adjoint Jacobians"}});
    require_detectors(scene, "replay");
    const auto spheres = static_cast<double>(scene.detectors.size());
    if (const Interval choices{spheres > 0 ? -1.0 : 0.0, spheres}; !choices.contains(scene.replay->detector)) {
        throw InvalidValue("Session.ReplayDet", "is {}, but with {} detectors it must be {}", scene.replay->detector,
                           spheres, choices.text());
    }
    if (scene.replay->stored) {
        validate_stored_photons(scene);
    }
}

void check_frequency(const Scene& scene, const Circumstances& asked) {
    allowed::frequency.require("Optode.Source.Frequency", scene.frequency);
    if (scene.frequency > 0 && !scene.replay) {
        const bool is_energy = scene.recording.volume && scene.recording.quantity == Quantity::energy;
        refuse_with("the frequency domain",
                    {{is_energy, "Session.OutputType", "deposited energy"}, asked.path_length, asked.power});
    }
}

void check_adjoint(const Scene& scene, const Circumstances& asked) {
    if (scene.recording.adjoint.empty()) {
        return;
    }
    refuse_with("adjoint Jacobians", {asked.reflectance,
                                      asked.power,
                                      asked.shared_patterns,
                                      {scene.source.selection != -1, "Optode.Source.ID", "a single field"},
                                      {scene.recording.quantity != Quantity::fluence, "Session.OutputType",
                                       "another quantity than fluence"}});
    if (scene.source.detector_emitters == 0) {
        throw InvalidValue("Optode.Detector", "gives no sources, but adjoint Jacobians need detectors that emit");
    }
}

void check_correlation(const Scene& scene) {
    const auto& correlation = *scene.recording.correlation;
    constexpr std::string_view name = "the autocorrelation g1";
    refuse_with(name, {{!scene.volume.n.empty(), "Domain.MediaFormat", "a per-voxel n"},
                       {scene.source.detector_emitters > 0,
                        scene.recording.adjoint.empty() ? "Optode.Source.ID" : "Session.OutputType",
                        "detectors as adjoint sources"}});
    require_detectors(scene, name);
    require_wavelength(scene, name);
    require_one_for_each_medium(scene, "Domain.Brownian", correlation.brownian.size());
    for (const double coefficient : correlation.brownian) {
        allowed::brownian.require("Domain.Brownian", coefficient);
    }
    allowed::lag_count.require("the length of Session.Lags", static_cast<double>(correlation.lags.size()));
    for (const double lag : correlation.lags) {
        allowed::lag.require("Session.Lags", lag);
    }
}

void check_suspension(const Scene& scene, std::size_t row) {
    const auto& spheres = scene.polarization->suspensions[row];
    const auto key = fmt::format("Domain.MieScatter[{}]", row);
    const float host = scene.media[row + 1].n;
    allowed::index.require(key + ".nsph", spheres.index);
    allowed::index.require(key + ".nmed", host);
    if (std::abs(spheres.index / host - 1) < 1e-6) {
        throw InvalidValue(key + ".nsph", "is {}, but must differ from nmed; a clear medium has rho 0 and mus 0",
                           spheres.index);
    }
    const double size = size_parameter_of(scene, row + 1);
    if (!allowed::size_parameter.contains(size)) {
        throw InvalidValue(key + ".radius", "is {} um, which at {} nm is a size parameter of {:.4g}; that must be {}",
                           spheres.radius, scene.wavelength, size, allowed::size_parameter.text());
    }
}

void check_stokes(const Vector4& stokes) {
    // Components such as 0.5774 are rounded up.
    const bool is_light = std::hypot(stokes[1], stokes[2], stokes[3]) <= 1.0005F * stokes[0];
    if (!allowed::weight.contains(stokes[0]) || !is_light || std::isnan(stokes[1] + stokes[2] + stokes[3])) {
        throw InvalidValue("Optode.Source.IQUV", "is {}, but must have I > 0 and Q^2 + U^2 + V^2 <= I^2", stokes);
    }
}

}  // namespace

void validate_polarization(const Scene& scene) {
    const Circumstances asked(scene);
    refuse_with("polarised light", {asked.flat,
                                    asked.voxel_media,
                                    asked.mixtures,
                                    {!scene.phase_table.empty(), "Domain.InverseCDF", "a phase table"},
                                    {scene.isotropic_after.has_value(), "Session.GScatter", "isotropic scattering"}});
    require_wavelength(scene, "polarised light");
    require_one_for_each_medium(scene, "Domain.MieScatter", scene.polarization->suspensions.size());
    for (std::size_t row = 0; row + 1 < scene.media.size(); ++row) {
        check_suspension(scene, row);
    }
    check_stokes(scene.polarization->stokes);
}

void validate_stored_photons(const Scene& scene) {
    const auto& stored = *scene.replay->stored;
    const auto count = stored.origins.size();
    const auto media = scene.media.size() - 1;
    const std::string key = "Session.RNGSeed";
    if (count < scene.photons || stored.detectors.size() != count || stored.paths.size() != count * media) {
        throw InvalidValue(key, "gives {} seeds, {} detectors and {} partial paths for {} photons in {} media", count,
                           stored.detectors.size(), stored.paths.size(), scene.photons, media);
    }
    const bool has_face = std::ranges::any_of(scene.faces, &Face::detects);
    for (const int detector : stored.detectors) {
        if (detector == -1 ? !has_face : detector < 1 || detector > std::ssize(scene.detectors)) {
            throw InvalidValue(key, "gives a photon of {}, which this scene does not have",
                               detector == -1 ? "a detecting face" : fmt::format("detector {}", detector));
        }
    }
    for (const float path : stored.paths) {
        if (!(path >= 0 && std::isfinite(path))) {
            throw InvalidValue(key, "gives a photon with a partial path of {}, which is no length", path);
        }
    }
}

void validate_features(const Scene& scene) {
    const Circumstances asked(scene);
    check_replay(scene, asked);
    check_frequency(scene, asked);
    check_adjoint(scene, asked);
    if (scene.recording.correlation) {
        check_correlation(scene);
    }
    if (scene.polarization) {
        validate_polarization(scene);
    }
    if (!scene.volume.splits.empty()) {
        refuse_with("split voxels", {asked.reflectance, asked.flat, asked.voxel_media, asked.mixtures});
    }
}

}  // namespace mcxcl
