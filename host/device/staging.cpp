#include "staging.hpp"

#include <algorithm>
#include <bit>

#include "host_memory.hpp"
#include "sizes.hpp"

namespace mcxcl {

namespace {
constexpr std::uint64_t smallest_area = 256 * kibibyte;
constexpr std::uint64_t largest_pinned_area = 256 * mebibyte;
}  // namespace

StagingArea::StagingArea(const cl::Context& context, cl::CommandQueue queue, std::uint64_t bytes)
    : bytes_(bytes), queue_(std::move(queue)) {
    require_host_memory(bytes, "a transfer to or from the device");
    if (bytes <= largest_pinned_area) {
        pinned_ = cl::Buffer(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes);
    }
    if (pinned_() != nullptr) {
        pinned_data_ =
            static_cast<std::byte*>(queue_.enqueueMapBuffer(pinned_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes));
    }
    if (pinned_data_ == nullptr) {
        pageable_ = reserve_zero_pages(bytes);
    }
}

StagingArea::~StagingArea() {
    if (pinned_data_ != nullptr) {
        queue_.enqueueUnmapMemObject(pinned_, pinned_data_);
        queue_.finish();
    }
}

std::shared_ptr<StagingArea> StagingPool::borrow(const cl::Context& context, const cl::CommandQueue& queue,
                                                 std::uint64_t bytes) {
    if (bytes > largest_pinned_area) {
        return std::make_shared<StagingArea>(context, queue, bytes);
    }
    const auto is_free = [](const auto& area) { return area.use_count() == 1; };
    for (const auto& area : areas_) {
        if (is_free(area) && area->bytes() >= bytes) {
            return area;
        }
    }
    std::erase_if(areas_, is_free);
    const auto rounded = std::bit_ceil(std::max(bytes, smallest_area));
    return areas_.emplace_back(std::make_shared<StagingArea>(context, queue, rounded));
}

}  // namespace mcxcl
