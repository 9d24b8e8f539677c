// The engine's threads in a Python process: through a fork, and at its exit.
#pragma once

#include <functional>
#include <memory>

#include "angara/exit_guard.h"

namespace angara::python {

/// Runs `work`, which must not throw, on a thread that never enters Python and never gets Ctrl-C. Throws in a fork of a
/// process that has started such a thread.
void start_thread(std::function<void()> work);

/// The engine's threads, locks and drivers do not survive a fork. Throws a device error in a process that would meet
/// what is left of them.
void refuse_after_fork();

/// Takes an object that has threads, and whose destructor may wait for a compiler. That runs on a thread of its own,
/// and in a fork not at all. `cancel` is called if the object is still there at the exit.
std::shared_ptr<void> own_threaded(void* object, std::function<void()> destroy, std::function<void()> cancel);

template <typename Threaded>
std::shared_ptr<Threaded> threaded(std::unique_ptr<Threaded> made, const std::shared_ptr<void>& needed = {}) {
    Threaded* const object = made.release();
    return std::static_pointer_cast<Threaded>(own_threaded(
        object, [object, needed] { delete object; }, [object] { object->cancel(); }));
}

/// The process does not end while one of its holds lives.
ExitGuard exit_guard();

/// Call it once the interpreter has ended. It cancels what still runs, and waits for the files that are being written.
void prepare_exit();

} // namespace angara::python
