// Small things that parsing and error messages need.
#pragma once

#include <fmt/core.h>

#include "angara/error.h"
#include "angara/text.h"

namespace angara::cli {

/// Throws an input error.
template <typename... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) {
    throw Error(ErrorKind::input, fmt::format(format, std::forward<Args>(args)...));
}

} // namespace angara::cli
