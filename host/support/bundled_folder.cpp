#include "bundled_folder.hpp"

#if defined(_WIN32)
#define NOMINMAX
#include <windows.h>
#elif defined(__APPLE__)
#include <mach-o/dyld.h>
#endif

#include <string>
#include <utility>

namespace mcxcl {

namespace {

std::filesystem::path executable_path() {
#if defined(_WIN32)
    std::wstring path(32768, L'\0');
    path.resize(GetModuleFileNameW(nullptr, path.data(), static_cast<DWORD>(path.size())));
    return path;
#elif defined(__APPLE__)
    std::uint32_t size = 0;
    _NSGetExecutablePath(nullptr, &size);
    std::string path(size, '\0');
    _NSGetExecutablePath(path.data(), &size);
    return path.c_str();
#else
    return "/proc/self/exe";
#endif
}

std::filesystem::path& starting_folder() {
    std::error_code ignored;
    static auto folder = std::filesystem::canonical(executable_path(), ignored).parent_path();
    return folder;
}

}  // namespace

std::filesystem::path program_folder() {
    return starting_folder();
}

void look_for_bundle_from(std::filesystem::path folder) {
    starting_folder() = std::move(folder);
}

std::optional<std::filesystem::path> bundled_folder(std::string_view name) {
    std::error_code ignored;
    const auto& folder = starting_folder();
    // The enclosing checkout comes first: in a copy of it, the links in share/ still lead to the original.
    for (const auto* const root : {"..", "share/mcx-cl", "../share/mcx-cl", ".", "../.."}) {
        if (std::filesystem::exists(folder / root / "cl/arena.cl", ignored)) {
            return std::filesystem::weakly_canonical(folder / root / name, ignored);
        }
    }
    return std::nullopt;
}

}  // namespace mcxcl
