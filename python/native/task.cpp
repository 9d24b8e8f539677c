#include "task.h"

#include <cerrno>
#include <system_error>
#include <utility>

#include <sys/eventfd.h>
#include <unistd.h>

#include "process.h"

namespace angara::python {
namespace {

thread_local Task* running = nullptr;

} // namespace

Task::Task() : descriptor_(::eventfd(0, EFD_CLOEXEC)) {
    if (descriptor_ < 0)
        throw Error{ErrorKind::device, "cannot start a task: " + std::generic_category().message(errno)};
}

Task::~Task() { ::close(descriptor_); }

std::shared_ptr<Task> Task::start(std::function<Result()> work) {
    auto task = std::make_shared<Task>();
    start_thread([task, job = std::move(work)]() mutable {
        running = task.get();
        try {
            // The arguments go before the caller wakes, so that it can edit its scene without a copy.
            task->result_ = std::exchange(job, {})();
        } catch (...) {
            task->error_ = std::current_exception();
        }
        task->has_ended_ = true;
        ::eventfd_write(task->descriptor_, 1);
    });
    return task;
}

Task& Task::current() { return *running; }

nb::object Task::result() const {
    if (!has_ended_) throw Error{ErrorKind::internal, "the task has not ended"};
    if (error_) std::rethrow_exception(error_);
    return result_();
}

JobCallbacks Task::job_callbacks(bool wants_previews) {
    JobCallbacks callbacks{.progress = [this](double done, double /*seconds*/) { fraction = done; },
                           .exit_guard = exit_guard()};
    if (wants_previews) {
        callbacks.preview = [this](const Image& image) {
            const std::lock_guard lock{preview_mutex_};
            preview_ = image;
        };
    }
    return callbacks;
}

std::optional<Image> Task::take_preview() {
    const std::lock_guard lock{preview_mutex_};
    return std::exchange(preview_, {});
}

} // namespace angara::python
