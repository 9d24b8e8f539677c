#pragma once

#include <algorithm>
#include <chrono>
#include <deque>
#include <functional>
#include <future>

#include <tbb/task_arena.h>

namespace angara::engine {

/// Makes the items 0, 1, 2 ... of a list before they are asked for, several at a time and each on a thread of its own.
/// Destroying it waits for those that have begun.
template <typename Item>
class Lookahead {
public:
    /// It begins at once. Where items are taken in order, item N + `depth` begins only after item N is made.
    Lookahead(std::size_t count, std::size_t depth, std::function<Item(std::size_t)> make)
        : count_(count), make_(std::move(make)) {
        for (std::size_t slot = 0; slot < depth; ++slot) begin_next();
    }
    Lookahead(const Lookahead&) = delete;
    Lookahead& operator=(const Lookahead&) = delete;

    bool empty() const { return running_.empty(); }

    /// Throws what making it threw.
    Item next() {
        std::future<Item> first = std::move(running_.front());
        running_.pop_front();
        first.wait();
        begin_next();
        return first.get();
    }

    /// The same for whichever is made first, so that a slow item holds up no other.
    Item next_ready() {
        const auto is_made = [](const std::future<Item>& item) {
            return item.wait_for(std::chrono::seconds{0}) == std::future_status::ready;
        };
        auto made = running_.begin();
        while ((made = std::ranges::find_if(running_, is_made)) == running_.end())
            running_.front().wait_for(std::chrono::milliseconds{1});
        std::rotate(running_.begin(), made, made + 1);
        return next();
    }

private:
    void begin_next() {
        if (begun_ < count_) running_.push_back(std::async(std::launch::async, std::cref(make_), begun_++));
    }

    const std::size_t count_;
    const std::function<Item(std::size_t)> make_;
    std::size_t begun_ = 0;
    std::deque<std::future<Item>> running_;
};

/// As many as there are cores, within what memory should hold.
inline std::size_t lookahead_depth(int most) { return std::clamp(tbb::this_task_arena::max_concurrency(), 2, most); }

} // namespace angara::engine
