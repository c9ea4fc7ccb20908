// The memory limits that containers and batch systems set on Linux.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

namespace mcxcl {

/// The number after the word `key` in a file of the kernel's, such as /proc/meminfo.
std::optional<std::uint64_t> read_statistic(const std::filesystem::path& file, std::string_view key);

struct ControlGroup {
    std::filesystem::path folder;
    bool is_version_2 = true;
    std::uint64_t limit = 0;

    /// What is left under the limit. Cached files count as free, since the system drops them before it kills.
    [[nodiscard]] std::uint64_t available_bytes() const;
};

/// Those groups of this process, and of their ancestors, that limit memory. `root` holds proc/ and sys/.
std::vector<ControlGroup> limiting_control_groups(const std::filesystem::path& root = "/");

}  // namespace mcxcl
