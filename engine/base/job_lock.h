#pragma once

#include <filesystem>
#include <memory>

#include "base/descriptor.h"
#include "base/log.h"

namespace angara::engine {

/// Keeps other jobs, of this process or of another, from something that one job writes. Unlike a `FileLock` it is never
/// waited for, and never taken from a holder that is suspended. The system frees it when its holder dies; the empty
/// file that then stays means nothing, and the next holder removes it.
class JobLock {
public:
    /// Null where another job holds it. Where the file cannot be made or locked, it warns, and keeps nobody out.
    static std::unique_ptr<JobLock> try_take(const std::filesystem::path& path, const Log& log);

    /// `file` is open at `path`, or else false.
    JobLock(std::filesystem::path path, Descriptor file) : path_(std::move(path)), file_(std::move(file)) {}
    ~JobLock();
    JobLock(const JobLock&) = delete;
    JobLock& operator=(const JobLock&) = delete;

private:
    std::filesystem::path path_;
    Descriptor file_;
};

} // namespace angara::engine
