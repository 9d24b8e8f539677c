// Whether the host has memory left, for work that cannot itself report running out.
#pragma once

#include <cstddef>
#include <exception>
#include <optional>
#include <string_view>

#include "angara/error.h"

namespace angara::engine {

/// Whether the process's limits, and the system's if it does not overcommit, allow that many more bytes.
bool has_free_memory(std::size_t bytes);

/// Whether so little is left that tasks which each check for their own needs must not run side by side.
inline bool is_memory_tight() { return !has_free_memory(std::size_t{2} << 30); }

/// Throws a device error unless that many are free. `purpose` follows "out of memory for".
void require_free_memory(std::size_t bytes, std::string_view purpose);

/// A device error, if `error` only says that memory or threads ran out, as when a thread gets no stack.
std::optional<Error> as_exhaustion(const std::exception& error);

} // namespace angara::engine
