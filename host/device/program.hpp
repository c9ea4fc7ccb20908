// Kernels, compiled from the files of the kernel folder.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "buffer.hpp"
#include "context.hpp"

namespace mcxcl {

struct ProgramSource {
    /// Macros to define. They are numbers, so that no text of a user's reaches the compiler.
    std::map<std::string, std::int64_t> switches;
    /// Files to join in this order, relative to the kernel folder or absolute.
    std::vector<std::string> files;
    /// For each work-item, where the compiler takes such a limit. Fewer let more work-items run at once.
    std::optional<std::int64_t> most_registers;
};

/// The files of a source as they were at one moment. Kernels that are made from it share that one reading.
class Program {
public:
    Program(const Context& context, ProgramSource source);

    [[nodiscard]] const ProgramSource& source() const { return source_; }
    /// The one text that the compiler is given. Its #line directives name the files it came from.
    [[nodiscard]] const std::string& text() const { return text_; }

private:
    ProgramSource source_;
    std::string text_;
};

/// The work-items of one launch; `total` is a multiple of `group`.
struct WorkSize {
    std::uint64_t total = 1;
    std::uint64_t group = 1;
};

class Kernel {
public:
    /// Compiles the program unless this context has compiled the very same text.
    /// If MCX_CL_DUMP_PROGRAM names a folder, saves the text, the build log and the driver's binary there.
    Kernel(Context& context, const Program& program, const std::string& name);
    /// Reads the files anew.
    Kernel(Context& context, const ProgramSource& source, const std::string& name);
    Kernel(Kernel&&) noexcept;
    Kernel& operator=(Kernel&&) noexcept;
    ~Kernel();

    [[nodiscard]] std::uint64_t max_group_size() const;

    /// Puts a launch in the queue. An argument is a Buffer, a vector of them, or a plain value.
    template <typename... Arguments>
    void launch(WorkSize size, const Arguments&... arguments) {
        unsigned index = 0;
        (set_argument(index, arguments), ...);
        enqueue(size);
    }

private:
    template <typename Value>
    requires std::is_trivially_copyable_v<Value>
    void set_argument(unsigned& index, const Value& value) { set_bytes(index++, &value, sizeof value); }
    void set_argument(unsigned& index, const Buffer& buffer) { set_buffer(index++, buffer); }
    void set_argument(unsigned& index, const std::vector<Buffer>& buffers) {
        for (const Buffer& buffer : buffers) {
            set_buffer(index++, buffer);
        }
    }
    void set_buffer(unsigned index, const Buffer& buffer);
    void set_bytes(unsigned index, const void* value, std::size_t size);
    void enqueue(WorkSize size);

    struct Handles;
    std::unique_ptr<Handles> handles_;
};

}  // namespace mcxcl
