// The flags that every workload shares, the simulation included, and what they print.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "chunk_plan.hpp"
#include "context.hpp"

namespace cxxopts {
class Options;
class ParseResult;
}  // namespace cxxopts

namespace mcxcl {

/// Adds the group "Device": -G/--gpu, --devicelist, -t/--threads/--thread, --max-alloc, --max-memory, --kernel-dir,
/// and the switch --plan. All others take the next word.
void add_device_flags(cxxopts::Options& options);
/// With `several`, -G may choose more than one device, and its choice goes there.
DeviceOptions read_device_flags(const cxxopts::ParseResult& flags, std::vector<std::size_t>* several = nullptr);
/// A number, a mask or "all".
std::vector<std::size_t> read_device_numbers(std::string_view flag, std::string_view text);
/// Applies the flag with this long name, if it is one of them. A message calls it `shown`.
void read_device_flag(DeviceOptions& options, std::string_view flag, std::string_view shown, const std::string& text);
bool wants_plan(const cxxopts::ParseResult& flags);

/// What --plan shows: the device, the chunks, and the device and host bytes.
void print_plan(const Context& context, const ChunkPlan& plan, std::uint64_t host_bytes);

/// Prints one line on standard error if --threads was given, and is far under what fills the device.
void hint_at_few_threads(const Context& context, std::uint64_t filling_threads);

}  // namespace mcxcl
