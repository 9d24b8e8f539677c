#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>

#include "angara/job.h"
#include "values.h"

namespace angara::python {

/// A call that runs on a thread of its own. Python waits for its descriptor, and so holds no GIL meanwhile, answers
/// Ctrl-C at once, and can leave the call behind. No other thread ever enters the interpreter.
class Task {
public:
    /// The work returns a function that makes its result, with the GIL held.
    using Result = std::function<nb::object()>;
    static std::shared_ptr<Task> start(std::function<Result()> work);
    /// The task whose work is calling.
    static Task& current();

    Task();
    ~Task();
    Task(const Task&) = delete;
    Task& operator=(const Task&) = delete;

    /// Becomes readable, and stays so, when the work has ended.
    int descriptor() const { return descriptor_; }
    /// Throws what the work threw.
    nb::object result() const;

    /// For a job, whose progress and previews Python then fetches.
    JobCallbacks job_callbacks(bool wants_previews);
    std::optional<Image> take_preview();

    std::atomic<double> fraction = 0;
    /// Only some work looks at it.
    std::atomic<bool> is_cancelled = false;

private:
    const int descriptor_;
    std::atomic<bool> has_ended_ = false;
    Result result_;
    std::exception_ptr error_;

    std::mutex preview_mutex_;
    std::optional<Image> preview_;
};

/// A job's result would otherwise keep the process from exiting for as long as its task lives.
template <typename JobResult>
JobResult without_hold(JobResult result) {
    result.exit_hold.reset();
    return result;
}

} // namespace angara::python
