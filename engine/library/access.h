// What all of the public API's calls share.
#pragma once

#include <new>
#include <string_view>

#include "base/error.h"
#include "base/free_memory.h"
#include "import/import.h"

namespace angara::detail {

template <typename... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) {
    engine::fail(ErrorKind::input, format, std::forward<Args>(args)...);
}

/// Calls `action`, and lets no exception out but `Error` and `std::bad_alloc`.
template <typename Action>
auto guarded(const Action& action) {
    try {
        return action();
    } catch (const Error&) {
        throw;
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        if (const std::optional<Error> exhaustion = engine::as_exhaustion(error)) throw Error{*exhaustion};
        engine::fail(ErrorKind::internal, "internal error: {}", error.what());
    }
}

/// A cast can give an enumeration any value. `To` is its own type, or one in the same order.
template <typename To, typename From>
To checked_enum(std::string_view what, From value, From last) {
    if (value < From{} || value > last) refuse("{} is no {}", static_cast<int>(value), what);
    return static_cast<To>(value);
}

using engine::to_engine, engine::to_public;

engine::dmat4 to_engine(const Transform& transform);
Transform to_public(const engine::dmat4& matrix);

/// Throws an input error that suggests a name.
const engine::InputInfo& find_input(std::string_view name);

/// Throws an input error for an option outside its range.
engine::ImportOptions to_engine(const LoadOptions& options);

/// Drops whatever the callback throws, since it may be called on a thread that cannot handle it.
engine::Log make_log(const LogCallback& callback, LogLevel level);

} // namespace angara::detail
