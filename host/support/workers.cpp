#include "workers.hpp"

#include <algorithm>
#include <utility>

#include "sizes.hpp"

namespace mcxcl {

Workers::~Workers() {
    {
        const std::scoped_lock lock(mutex_);
        closing_ = true;
    }
    started_.notify_all();
    for (auto& thread : threads_) {
        thread.join();
    }
}

void Workers::work(std::unique_lock<std::mutex>& lock) {
    while (next_ < count_) {
        const std::size_t index = next_++;
        ++running_;
        lock.unlock();
        std::exception_ptr failure;
        try {
            (*task_)(index);
        } catch (...) {
            failure = std::current_exception();
        }
        lock.lock();
        --running_;
        if (failure) {
            failure_ = failure;
            next_ = count_;
        }
    }
}

void Workers::serve() {
    std::unique_lock lock(mutex_);
    while (!closing_) {
        work(lock);
        if (running_ == 0) {
            finished_.notify_one();
        }
        started_.wait(lock, [this] { return closing_ || next_ < count_; });
    }
}

void Workers::for_each(std::size_t count, const std::function<void(std::size_t)>& task) {
    static const std::size_t cores = std::thread::hardware_concurrency();
    while (threads_.size() + 1 < std::min(count, cores)) {
        threads_.emplace_back(&Workers::serve, this);
    }
    std::unique_lock lock(mutex_);
    task_ = &task;
    count_ = count;
    next_ = 0;
    if (count > 1) {
        started_.notify_all();
    }
    work(lock);
    finished_.wait(lock, [this] { return running_ == 0; });
    if (failure_) {
        std::rethrow_exception(std::exchange(failure_, nullptr));
    }
}

void Workers::for_pieces(std::size_t count, std::size_t length,
                         const std::function<void(std::size_t, std::size_t)>& task) {
    for_each(divide_up(count, length),
             [&](std::size_t piece) { task(piece * length, std::min(count, (piece + 1) * length)); });
}

}  // namespace mcxcl
