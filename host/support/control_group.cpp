#include "control_group.hpp"

#include <algorithm>
#include <fstream>
#include <string>

namespace mcxcl {

namespace {

/// Version 1 writes "no limit" as a number just under 2^63. Version 2 writes "max".
constexpr std::uint64_t least_unlimited = std::uint64_t{1} << 62;

std::optional<std::uint64_t> read_lone_number(const std::filesystem::path& file) {
    std::uint64_t value = 0;
    return std::ifstream(file) >> value ? std::optional(value) : std::nullopt;
}

/// In a container the mount's top is the container's own group, and the folders below it do not exist.
void add_limiting_groups(std::vector<ControlGroup>& groups, const std::filesystem::path& mount,
                         const std::filesystem::path& group, bool is_version_2) {
    const auto folder = mount / group;
    const auto limit = read_lone_number(folder / (is_version_2 ? "memory.max" : "memory.limit_in_bytes"));
    if (limit && *limit < least_unlimited) {
        groups.push_back({folder, is_version_2, *limit});
    }
    if (!group.empty()) {
        add_limiting_groups(groups, mount, group.parent_path(), is_version_2);
    }
}

}  // namespace

std::optional<std::uint64_t> read_statistic(const std::filesystem::path& file, std::string_view key) {
    std::ifstream stream(file);
    std::uint64_t value = 0;
    for (std::string word; stream >> word;) {
        if (word == key && stream >> value) {
            return value;
        }
    }
    return std::nullopt;
}

std::uint64_t ControlGroup::available_bytes() const {
    const auto statistic = [&](const std::string& key) {
        return read_statistic(folder / "memory.stat", is_version_2 ? key : "total_" + key).value_or(0);
    };
    const auto charged =
        read_lone_number(folder / (is_version_2 ? "memory.current" : "memory.usage_in_bytes")).value_or(0);
    const auto used = charged - std::min(charged, statistic("active_file") + statistic("inactive_file"));
    return limit - std::min(limit, used);
}

std::vector<ControlGroup> limiting_control_groups(const std::filesystem::path& root) {
    std::vector<ControlGroup> groups;
    std::ifstream file(root / "proc/self/cgroup");
    // Each line is number:controllers:path, and version 2 names no controllers.
    for (std::string number, controllers, path;
         std::getline(file, number, ':') && std::getline(file, controllers, ':') && std::getline(file, path);) {
        if (controllers.empty() || controllers.find("memory") != std::string::npos) {
            add_limiting_groups(groups, root / "sys/fs/cgroup" / controllers,
                                std::filesystem::path(path).relative_path(), controllers.empty());
        }
    }
    return groups;
}

}  // namespace mcxcl
