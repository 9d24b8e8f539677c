#pragma once

#include <functional>
#include <memory>

namespace angara {

/// While any copy lives, the process should not exit.
using ExitHold = std::shared_ptr<void>;

/// For a program that exits on a signal without returning from its calls. Others leave it empty, and use
/// `Session::cancel`. Both functions are called on any thread.
struct ExitGuard {
    /// The result is kept while a file is being written, and while a checkpoint lacks samples.
    std::function<ExitHold()> take_hold;
    /// Once it says so, checkpoints are written and their holds released.
    std::function<bool()> is_exiting;

    ExitHold hold() const { return take_hold ? take_hold() : nullptr; }
};

} // namespace angara
