// A checkpoint's file, for the jobs that read and write it.
#pragma once

#include <filesystem>

#include "base/job_lock.h"
#include "film/checkpoint.h"

namespace angara::engine {

/// Throws an input error that names the file. One that is no checkpoint is refused by its first bytes.
Checkpoint read_checkpoint(const std::filesystem::path& file);

/// For the job that writes it, from before it is read. Throws an output error where another job does. Null for a
/// stream.
std::unique_ptr<JobLock> lock_checkpoint(const std::filesystem::path& file, const Log& log);

} // namespace angara::engine
