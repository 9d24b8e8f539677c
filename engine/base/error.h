#pragma once

#include <fmt/core.h>

#include "angara/error.h"

namespace angara::engine {

template <typename... Args>
[[noreturn]] void fail(ErrorKind kind, fmt::format_string<Args...> format, Args&&... args) {
    throw Error(kind, fmt::format(format, std::forward<Args>(args)...));
}

} // namespace angara::engine
