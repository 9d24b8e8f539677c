// Parallel work that may fail. When a task throws, TBB cancels the loops within the other tasks, but not those tasks,
// which go on with results that are half made. Here each task runs to its end, and then the first one's error is
// thrown.
#pragma once

#include <array>
#include <exception>
#include <functional>
#include <vector>

#include <tbb/parallel_for.h>

namespace angara::engine {

/// Calls `task` with each index below `count`.
template <typename Task>
void run_each(std::size_t count, const Task& task) {
    std::vector<std::exception_ptr> errors(count);
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
        try {
            task(i);
        } catch (...) {
            errors[i] = std::current_exception();
        }
    });
    for (const std::exception_ptr& error : errors) {
        if (error) std::rethrow_exception(error);
    }
}

template <typename... Tasks>
void run_side_by_side(const Tasks&... tasks) {
    const std::array all{std::function<void()>{tasks}...};
    run_each(all.size(), [&](std::size_t i) { all.at(i)(); });
}

} // namespace angara::engine
