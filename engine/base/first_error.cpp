#include "base/first_error.h"

#include <new>

#include "base/free_memory.h"

namespace angara::engine {

std::optional<Error> error_of(const std::function<void()>& action) {
    try {
        action();
        return {};
    } catch (const Error& error) {
        return error;
    } catch (const std::bad_alloc&) {
        return Error{ErrorKind::device, "out of memory; try a smaller image or scene"};
    } catch (const std::exception& error) {
        if (std::optional<Error> exhaustion = as_exhaustion(error)) return exhaustion;
        throw;
    }
}

bool FirstError::attempt(const std::function<void()>& step) {
    const std::optional<Error> error = error_of(step);
    if (error && first_) log_.write(LogLevel::warning, error->what());
    if (!first_) first_ = error;
    return !error;
}

void FirstError::rethrow() const {
    if (first_) throw Error{*first_};
}

} // namespace angara::engine
