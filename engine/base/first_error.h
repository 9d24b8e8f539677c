// Failures that must not cost the rest of the work.
#pragma once

#include <functional>
#include <optional>

#include "angara/error.h"
#include "base/log.h"

namespace angara::engine {

/// Calls `action`, and returns the `Error` that it throws. Running out of memory counts as a device error.
std::optional<Error> error_of(const std::function<void()>& action);

/// For steps that do not depend on one another: all are tried, and then the first error is thrown.
class FirstError {
public:
    /// Later errors go to the log, as warnings.
    explicit FirstError(Log log = {}) : log_(std::move(log)) {}

    /// Returns whether the step succeeded.
    bool attempt(const std::function<void()>& step);
    void rethrow() const;

private:
    Log log_;
    std::optional<Error> first_;
};

} // namespace angara::engine
