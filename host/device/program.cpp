#include "program.hpp"

#include <cstdlib>
#include <fstream>
#include <regex>
#include <sstream>

#include "handles.hpp"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace mcxcl {

struct Kernel::Handles {
    Context::Handles& owner;
    cl::Kernel kernel;
    std::string launch_action;
    std::uint64_t max_group_size = 1;
};

namespace {

/// A string literal of C in which no character of the path can act as code.
std::string path_literal(const std::filesystem::path& path) {
    std::string literal = "\"";
    for (const unsigned char byte : path.generic_string()) {
        const bool is_plain = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\' && byte != '?';
        literal += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("\\{:03o}", byte);
    }
    return literal + '"';
}

std::string line_directive(const std::filesystem::path& path) {
    return "#line 1 " + path_literal(path);
}

std::string read_kernel_file(const std::filesystem::path& path) {
    const std::ifstream file(path, std::ios::binary);
    if (std::error_code ignored; !file || std::filesystem::is_directory(path, ignored)) {
        throw FileError("cannot read the kernel file '{}'. Check --kernel-dir and MCX_CL_KERNEL_DIR", path.string());
    }
    std::ostringstream stream;
    stream << file.rdbuf();
    auto text = stream.str();
    if (text.find('\0') != std::string::npos) {
        throw FileError("the kernel file '{}' holds zero bytes, as UTF-16 does; save it as UTF-8", path.string());
    }
    // Compilers skip a byte-order mark only at the very start of the joined text.
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    return text.starts_with(byte_order_mark) ? text.substr(byte_order_mark.size()) : text;
}

void save_dump(const std::filesystem::path& path, std::string_view bytes) {
    std::error_code ignored;
    std::filesystem::create_directories(path.parent_path(), ignored);
    if (!(std::ofstream(path, std::ios::binary) << bytes << std::flush)) {
        throw FileError("MCX_CL_DUMP_PROGRAM: cannot write '{}'", path.string());
    }
}

/// NVIDIA's compiler ignores #line, and counts the lines of the joined text under the name <kernel>.
std::string with_file_names(const std::string& log, const std::string& text, const std::filesystem::path& directory,
                            const ProgramSource& source) {
    std::vector<std::string> places{""};
    std::size_t files = 0;
    std::size_t line_in_file = 0;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        const bool opens = files < source.files.size() && line == line_directive(directory / source.files[files]);
        files += opens ? 1 : 0;
        line_in_file = opens ? 0 : line_in_file + 1;
        const auto file = files == 0 ? "<switches>" : (directory / source.files[files - 1]).generic_string();
        places.push_back(fmt::format("{}:{}", file, line_in_file));
    }
    std::string mended;
    std::string rest = log;
    const std::regex joined_place("<kernel>:([0-9]{1,9})");
    for (std::smatch match; std::regex_search(rest, match, joined_place); rest = match.suffix()) {
        mended += match.prefix().str() + places[std::min<std::size_t>(std::stoul(match[1]), places.size() - 1)];
    }
    return mended + rest;
}

/// A compiler frees much of what it took, but in gaps that glibc keeps and that the large arrays of a run never use.
void return_free_heap() {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

cl::Program compile(const Context& owner, const ProgramSource& source, const std::string& text,
                    const std::string& name) {
    const auto& context = owner.handles();
    const char* const dump_folder = std::getenv("MCX_CL_DUMP_PROGRAM");
    const bool dumps = dump_folder != nullptr && *dump_folder != '\0';
    std::string options = "-cl-std=CL1.2 -cl-denorms-are-zero";
    const bool nvidia = context.device.has_extension("cl_nv_compiler_options");
    if (nvidia && source.most_registers) {
        options += fmt::format(" -cl-nv-maxrregcount={}", *source.most_registers);
    }
    if (!dumps) {
        options += " -w";  // some drivers count their warnings on the console
    } else if (nvidia) {
        options += " -cl-nv-verbose";
    }

    cl_int status = CL_SUCCESS;
    cl::Program program(context.context, text, false, &status);
    check(status, "load the kernels");
    status = program.build(options.c_str());
    const auto log = program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(context.driver_device);
    if (dumps) {
        const auto stem = fmt::format("{}/{}-{:016x}", dump_folder, name, std::hash<std::string>{}(text));
        save_dump(stem + ".cl", text);
        save_dump(stem + ".log", log);
        for (const auto& binary : program.getInfo<CL_PROGRAM_BINARIES>()) {
            save_dump(stem + ".bin", {reinterpret_cast<const char*>(binary.data()), binary.size()});
        }
    }
    if (status == CL_BUILD_PROGRAM_FAILURE) {
        throw DeviceError("the kernel '{}' does not compile for {}:\n{}", name, context.device.name,
                          with_file_names(log, text, owner.kernel_directory(), source));
    }
    check(status, "compile the kernels");
    return program;
}

std::string join_source(const std::filesystem::path& kernel_directory, const ProgramSource& source) {
    // Programs are told apart by their text, so the text names the one option that can differ.
    std::string text = fmt::format("// registers: {}\n", source.most_registers.value_or(0));
    for (const auto& [name, value] : source.switches) {
        text += fmt::format("#define {} {}\n", name, value);
    }
    for (const auto& file : source.files) {
        const auto path = kernel_directory / file;
        text += fmt::format("\n{}\n{}\n", line_directive(path), read_kernel_file(path));
    }
    return text;
}

}  // namespace

Program::Program(const Context& context, ProgramSource source)
    : source_(std::move(source)), text_(join_source(context.kernel_directory(), source_)) {}

Kernel::Kernel(Context& context, const ProgramSource& source, const std::string& name)
    : Kernel(context, Program(context, source), name) {}

Kernel::Kernel(Context& context, const Program& program, const std::string& name) {
    auto& owner = context.handles();
    const auto& text = program.text();
    if (!owner.programs.contains(text)) {
        owner.programs.emplace(text, compile(context, program.source(), text, name));
        return_free_heap();
    }
    cl_int status = CL_SUCCESS;
    const cl::Kernel kernel(owner.programs.at(text), name.c_str(), &status);
    check(status, fmt::format("load the kernel '{}'", name));
    const auto group_size = kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(owner.driver_device, &status);
    check(status, "ask for a kernel's work-group size");
    handles_ =
        std::make_unique<Handles>(Handles{owner, kernel, fmt::format("launch the kernel '{}'", name), group_size});
}

Kernel::Kernel(Kernel&&) noexcept = default;
Kernel& Kernel::operator=(Kernel&&) noexcept = default;
Kernel::~Kernel() = default;

std::uint64_t Kernel::max_group_size() const {
    return handles_->max_group_size;
}

void Kernel::set_buffer(unsigned index, const Buffer& buffer) {
    check(handles_->kernel.setArg(index, buffer.handles().memory), handles_->launch_action);
}

void Kernel::set_bytes(unsigned index, const void* value, std::size_t size) {
    check(handles_->kernel.setArg(index, size, value), handles_->launch_action);
}

void Kernel::enqueue(WorkSize size) {
    const auto& queue = handles_->owner.queue;
    check(queue.enqueueNDRangeKernel(handles_->kernel, cl::NullRange, size.total, size.group), handles_->launch_action);
    // Starting now lets the device work while the host does something else.
    check(queue.flush(), handles_->launch_action);
}

}  // namespace mcxcl
