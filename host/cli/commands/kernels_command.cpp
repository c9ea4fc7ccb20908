#include <cxxopts.hpp>

#include "bundled_folder.hpp"
#include "command.hpp"

namespace mcxcl {

namespace {

void add_kernels_flags(cxxopts::Options& options) {
    options.add_options()("to", "The folder, which must be new or empty", text_value(), "FOLDER");
    options.parse_positional("to");
}

void copy_editable(const std::filesystem::path& from, const std::filesystem::path& to) {
    namespace fs = std::filesystem;
    // Listed first, since the copy may lie inside the original.
    const std::vector<fs::directory_entry> entries(fs::recursive_directory_iterator(from), {});
    for (const auto& entry : entries) {
        if (entry.is_regular_file()) {
            const auto copy = to / entry.path().lexically_relative(from);
            fs::create_directories(copy.parent_path());
            fs::copy_file(entry, copy);
            fs::permissions(copy, fs::perms::owner_write, fs::perm_options::add);
        }
    }
}

int run_kernels(const cxxopts::ParseResult& flags) {
    const std::filesystem::path folder = flags.count("to") > 0 ? flags["to"].as<std::string>() : "";
    if (folder.empty()) {
        throw InputError("name the folder for the copy, as in: mcx-cl kernels my-kernels");
    }
    const auto original = bundled_folder("cl");
    if (!original) {
        throw FileError("the kernels are not beside the program; its installation lacks share/mcx-cl/cl");
    }
    try {
        if (exists(folder) && !(is_directory(folder) && is_empty(folder))) {
            throw FileError("'{}' is there already; name a new or empty folder, so that no edit is lost",
                            folder.string());
        }
        copy_editable(*original, folder);
    } catch (const std::filesystem::filesystem_error& error) {
        throw FileError("cannot copy the kernels to '{}': {}", folder.string(), error.code().message());
    }
    fmt::print("copied the kernels; use them with --kernel-dir {}\n", folder.string());
    return 0;
}

}  // namespace

const Command kernels_command{"kernels", "Copy the kernels into a folder, to edit them for --kernel-dir",
                              add_kernels_flags, run_kernels, "FOLDER"};

}  // namespace mcxcl
