#pragma once

#include <deque>
#include <functional>
#include <future>
#include <string>

namespace angara::viewer {

struct Job {
    /// What remains to be done on the owner's thread.
    using Ending = std::function<void()>;

    /// Such as "Loading room.glb".
    std::string activity;
    std::function<Ending()> run;
    /// Whether work would be lost if the program ended before it.
    bool saves = false;
};

/// Runs slow jobs on another thread, one at a time and in order. For use by one thread.
class Background {
public:
    /// `done` is called on the other thread when a job has run.
    explicit Background(std::function<void()> done) : done_(std::move(done)) {}

    void add(Job job);
    /// Ends a job that has run, and returns whether there was one. Throws what the job threw.
    bool complete();
    /// That of the job in progress; empty without one.
    std::string activity() const { return jobs_.empty() ? "" : jobs_.front().activity; }
    bool is_saving() const;

private:
    void start();

    const std::function<void()> done_;
    /// The first is in progress.
    std::deque<Job> jobs_;
    std::future<Job::Ending> result_;
    /// Its destructor waits for the job.
    std::future<void> thread_;
};

} // namespace angara::viewer
