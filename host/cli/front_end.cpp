#include "front_end.hpp"

#include <algorithm>
#include <iostream>

#include "command_line.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "input_text.hpp"
#include "signals.hpp"
#include "simulation_command.hpp"
#include "version.hpp"

namespace mcxcl {

namespace {

/// MCX's numbers where it has one. The exit status is the number modulo 256.
enum Failure : int { bad_value = -1, bad_option_or_file = -2, no_memory = -3, device_failure = -5, other_failure = -6 };

void print_version() {
    const auto number = version();
    const auto major = number.substr(0, number.find('.'));
    const auto rest = number.substr(major.size() + 1);
    fmt::print("MCX Revision:\tmcx-cl\nVersion:\t{}\nMajor:\t\t{}\nMinor:\t\t{}\n", number, major,
               rest.substr(0, rest.find('.')));
}

void print_kernels(const std::filesystem::path& folder) {
    std::vector<std::filesystem::path> files(std::filesystem::recursive_directory_iterator(folder), {});
    std::ranges::sort(files);
    for (const auto& file : files) {
        if (file.extension() == ".cl") {
            fmt::print("// {}\n{}\n", file.string(), read_text(file));
        }
    }
}

/// Returns false if the command line asks for a simulation instead.
bool print_information(const CommandLine& line) {
    if (line.has("help")) {
        fmt::print("{}", help_text());
    } else if (line.has("version")) {
        print_version();
    } else if (line.has("listgpu")) {
        print_devices();
    } else if (line.has("schema")) {
        write_scene_schema(std::cout);
    } else if (line.has("man")) {
        fmt::print("{}", man_page(describe_commands()));
    } else if (const auto shell = line.value("completion")) {
        fmt::print("{}", completion_script(*shell, describe_commands()));
    } else if (line.is_on("showkernel")) {
        print_kernels(find_kernel_directory(line.device.kernel_directory));
    } else if (line.value("lang") == "") {
        fmt::print("\ten\n");
    } else if (line.value("bench") == "") {
        for (const auto name : benchmark_names) {
            fmt::print("\t{}\n", name);
        }
    } else {
        return false;
    }
    return true;
}

int run_words(int argc, const char* const* argv, Console& console, Ranks* ranks) {
    if (const auto status = run_command(argc, argv)) {
        return *status;
    }
    std::vector<std::string> words(argv + std::min(argc, 1), argv + argc);
    if (words.empty()) {
        words.emplace_back("--help");
    }
    const auto line = parse_command_line(words);
    const int status = print_information(line) ? 0 : run_simulation(line, console, ranks);
    if (status == 0) {
        console.finish();
    }
    return status;
}

int run_as_rank(int argc, const char* const* argv, Console& console, Network& network) {
    if (network.place().rank == 0) {
        Ranks ranks(network);
        const int status = run_words(argc, argv, console, &ranks);
        ranks.dismiss();
        return status;
    }
    // A scheduler signals every rank, and rank 0 needs the others for its last checkpoint.
    const SignalDeferral deferral;
    const std::vector<std::string> words(argv + std::min(argc, 1), argv + argc);
    serve_rank_zero(network, [&] { return prepare_rank(parse_command_line(words), network.place()); });
    return 0;
}

}  // namespace

int run_program(int argc, const char* const* argv) noexcept {
    Console console;
    std::unique_ptr<Network> network;
    const auto fail = [&](Failure failure, const char* message) {
        console.error(failure, message);
        if (network) {
            network->abort(failure + 256);
        }
        return failure + 256;
    };
    try {
        remove_temporary_files_on_signal();
        network = join_network();
        return network ? run_as_rank(argc, argv, console, *network) : run_words(argc, argv, console, nullptr);
    } catch (const UsageError& error) {
        return fail(bad_option_or_file, error.what());
    } catch (const InputError& error) {
        return fail(bad_value, error.what());
    } catch (const FileError& error) {
        return fail(bad_option_or_file, error.what());
    } catch (const MemoryError& error) {
        return fail(no_memory, error.what());
    } catch (const std::bad_alloc&) {
        return fail(no_memory, "the host ran out of memory");
    } catch (const DeviceError& error) {
        return fail(device_failure, error.what());
    } catch (const std::exception& error) {
        return fail(other_failure, error.what());
    }
}

}  // namespace mcxcl
