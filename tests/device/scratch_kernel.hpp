// Kernel files that a test writes for itself.
#pragma once

#include <filesystem>
#include <fstream>
#include <random>
#include <string>

#include "program.hpp"

/// A new folder, removed with this object.
class ScratchTree {
public:
    ScratchTree() { std::filesystem::create_directory(root_); }
    ScratchTree(const ScratchTree&) = delete;
    ScratchTree& operator=(const ScratchTree&) = delete;
    ~ScratchTree() { std::filesystem::remove_all(root_); }

    [[nodiscard]] const std::filesystem::path& root() const { return root_; }

    /// Returns the file's full path.
    std::string write(const std::string& name, const std::string& text) const {
        std::filesystem::create_directories((root_ / name).parent_path());
        std::ofstream(root_ / name, std::ios::binary) << text;
        return (root_ / name).string();
    }

private:
    std::filesystem::path root_ =
        std::filesystem::temp_directory_path() / fmt::format("mcx-cl-{:x}", std::random_device{}());
};

/// The kernel `probe` of `text`, which may use the arena.
inline mcxcl::Kernel probe_kernel(mcxcl::Context& context, const std::string& text) {
    return {context, {.files = {"arena.cl", ScratchTree().write("probe.cl", text)}}, "probe"};
}
