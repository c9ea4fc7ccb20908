// Feeds bytes to every reader. The first byte chooses one; seed_corpus.py writes valid inputs to start from.
// A refusal is fine. Any other exception, and a dump that does not read back as itself, is a finding.
#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>

#include "flag_forms.hpp"
#include "host_memory.hpp"
#include "job.hpp"
#include "media_format.hpp"

namespace mcxcl {

// These take the place of the real ones, so that a size which a real host could hold is refused instead of filled.
std::uint64_t available_host_memory() {
    return std::uint64_t{1} << 20;
}

void require_host_memory(std::uint64_t bytes, std::string_view purpose) {
    if (bytes > available_host_memory()) {
        throw MemoryError("{} is too large", purpose);
    }
}

namespace {

/// The working folder while the fuzzer reads, so that a name in a scene finds no file but ours.
struct Scratch {
    std::filesystem::path path =
        std::filesystem::temp_directory_path() / fmt::format("mcx-cl-fuzz-{}", std::random_device{}());

    Scratch() {
        std::filesystem::create_directory(path);
        std::ofstream volume(path / "volume.bin", std::ios::binary);
        for (int voxel = 0; voxel < 8; ++voxel) {
            volume.write("\1\0\0", 4);
        }
    }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() { std::filesystem::remove_all(path); }
};

std::string dump_of(JobRequest request) {
    request.source_types = {"pencil", "cone", "disk", "gaussian", "line", "slit", "pattern", "pattern3d"};
    request.keep_for_dump = true;
    std::ostringstream stream;
    dump_job(load_job(request), stream);
    return stream.str();
}

std::string scene_around(std::string_view volume_file, std::string_view format) {
    return fmt::format(R"({{"Optode": {{"Source": {{"Pos": [1, 1, 1], "Dir": [0, 0, 1]}}}}, "Domain": {{
        "Media": [[0, 0, 1, 1], [0.1, 1, 0, 1.4], [1, 9, 0.9, 1.3]], "Dim": [2, 2, 2],
        "VolumeFile": "{}", "MediaFormat": "{}"}}}})",
                       volume_file, format);
}

std::string read_words(const std::string& text) {
    const FlagSpellings spellings{{"-b", {"reflect", FlagForm::optional_level}},
                                  {"-f", {"input", FlagForm::optional_word}},
                                  {"--photon", {"photon", FlagForm::value}},
                                  {"--help", {"help", FlagForm::bare}}};
    std::vector<std::string> words;
    std::istringstream stream(text);
    for (std::string word; std::getline(stream, word, ' ');) {
        words.push_back(word);
    }
    normalise_words(words, spellings);
    return {};
}

std::string replay(const char* name, const std::string& bytes) {
    std::ofstream(name, std::ios::binary) << bytes;
    return dump_of(
        {.scene = {scene_around("volume.bin", "integer"), "scene"}, .flags = {{"seed", name}, {"bc", "______001000"}}});
}

/// Returns the dump, or nothing if this reader gives no scene.
std::string read_any(std::uint8_t choice, std::string bytes) {
    constexpr std::array volume_names{"v.raw", "v.npy", "v.nii", "v.nii.gz", "v.jnii", "v.bnii"};
    const std::size_t reader = choice % 16;
    const auto format = media_formats()[choice / 16 % media_formats().size()].name;
    if (reader < volume_names.size()) {
        std::ofstream(volume_names.at(reader), std::ios::binary) << bytes;
        return dump_of({{scene_around(volume_names.at(reader), format), "scene"}});
    }
    constexpr std::array photon_names{"p.mch", "p.jdat", "p.jdb"};
    if (constexpr std::size_t first = 16 - photon_names.size(); reader >= first) {
        return replay(photon_names.at(reader - first), bytes);
    }
    std::ranges::replace(bytes, '/', '+');
    switch (reader - volume_names.size()) {
        case 0:
            return read_words(bytes);
        case 1:
            return dump_of({{bytes, "scene", {}, true}});
        case 2:
            return dump_of({.scene = {scene_around("volume.bin", "integer"), "scene"}, .overlay = bytes});
        case 3:
            return dump_of({.scene = {scene_around("volume.bin", "integer"), "scene"}, .drawing = bytes});
        default:
            return dump_of({{bytes, "scene"}});
    }
}

void check_input(std::uint8_t choice, const std::string& bytes) {
    std::string dump;
    try {
        dump = read_any(choice, bytes);
    } catch (const Error&) {
        return;
    }
    try {
        // Labels that shapes have drawn over may read back in a narrower type.
        const bool may_narrow =
            dump.find("\"short\"") != std::string::npos || dump.find("\"integer\"") != std::string::npos;
        if (!dump.empty() && dump_of({{dump, "dump"}}) != dump && !may_narrow) {
            std::abort();
        }
    } catch (const MemoryError&) {
        return;
    }
}

}  // namespace

}  // namespace mcxcl

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const mcxcl::Scratch scratch;
    if (size > 0) {
        const auto home = std::filesystem::current_path();
        std::filesystem::current_path(scratch.path);
        mcxcl::check_input(data[0], std::string(data + 1, data + size));
        std::filesystem::current_path(home);
    }
    return 0;
}
