// What batches and data sets have in common.
#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "angara/exit_guard.h"
#include "angara/image.h"
#include "angara/scene.h"

namespace angara {

struct SceneAndSettings {
    Scene scene;
    RenderSettings settings;
};

/// A scene that is made only when the job gets to it.
struct SceneSource {
    /// For messages. Its stem stands for "{name}" in a pattern, and no output may overwrite it.
    std::filesystem::path name;
    /// Called on any thread. In a batch of several scenes it may be called again, and must then give the same: all are
    /// read beforehand where an output would replace a file, and one that ran out of memory gets a second try.
    std::function<SceneAndSettings()> load;
};

/// How a caller follows a job. Each may be empty. They are called on any thread, and may call `Session::cancel`. What
/// they throw ends the job.
struct JobCallbacks {
    /// The share of the work that is done, from 0 to 1, and the seconds that it took.
    std::function<void(double fraction, double seconds)> progress;
    /// No `progress` follows it.
    std::function<void()> progress_ended;
    /// A batch's running frame about once a second, and each finished one: R, G, B and A. Several frames may call it at
    /// once, and their devices wait for it.
    std::function<void(const Image&)> preview;
    ExitGuard exit_guard;
};

/// For a job of the caller's own. Throws an input error where an output would replace an input or another output,
/// however they are spelled or linked. The library's jobs check this themselves.
void check_distinct_files(const std::vector<std::filesystem::path>& inputs,
                          const std::vector<std::filesystem::path>& outputs);

} // namespace angara
