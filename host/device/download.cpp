#include "download.hpp"

#include "handles.hpp"

namespace mcxcl {

struct Download::Handles {
    const Buffer::Handles& buffer;
    std::uint64_t size;
    std::byte* data = nullptr;
    std::shared_ptr<StagingArea> area;  ///< none if the buffer itself is mapped
    cl::Event arrived;
};

Download::Download(const Buffer& buffer, std::uint64_t size) : handles_(new Handles{buffer.handles(), size}) {
    constexpr std::string_view action = "get results from the device";
    auto& self = *handles_;
    auto& owner = self.buffer.owner;
    if (owner.device.shares_host_memory) {
        cl_int status = CL_SUCCESS;
        self.data = static_cast<std::byte*>(owner.queue.enqueueMapBuffer(self.buffer.memory, CL_FALSE, CL_MAP_READ, 0,
                                                                         size, nullptr, &self.arrived, &status));
        check(status, action);
        owner.queue.flush();
        return;
    }
    if (owner.transfer_queue() == nullptr) {
        owner.transfer_queue = owner.open_queue();
    }
    self.area = owner.staging.borrow(owner.context, owner.queue, size);
    self.data = self.area->data();
    std::vector<cl::Event> written(1);
    check(owner.queue.enqueueMarkerWithWaitList(nullptr, written.data()), action);
    check(owner.queue.flush(), action);
    check(owner.transfer_queue.enqueueReadBuffer(self.buffer.memory, CL_FALSE, 0, size, self.data, &written,
                                                 &self.arrived),
          action);
    owner.transfer_queue.flush();
}

Download::~Download() {
    if (handles_->area) {
        handles_->arrived.wait();
    } else {
        handles_->buffer.owner.queue.enqueueUnmapMemObject(handles_->buffer.memory, handles_->data);
    }
}

std::span<const std::byte> Download::wait() const {
    check(handles_->arrived.wait(), "get results from the device");
    return {handles_->data, handles_->size};
}

}  // namespace mcxcl
