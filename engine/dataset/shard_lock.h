#pragma once

#include <string_view>

#include "angara/dataset_options.h"
#include "base/job_lock.h"

namespace angara::engine {

/// Claims the options' shard of their folder, which must exist. `set` is a digest that tells one data set from another.
/// Throws an output error while another job works there, unless it makes other views of the same set.
std::unique_ptr<JobLock> lock_shard(const DatasetOptions& options, std::string_view set, const Log& log);

} // namespace angara::engine
