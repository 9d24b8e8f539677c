#pragma once

#include <cstdlib>
#include <string>

namespace angara::engine {

/// An environment variable; empty where it is not set.
inline std::string environment(const char* name) {
    const char* value = std::getenv(name); // NOLINT(concurrency-mt-unsafe): no thread of Angara's changes one.
    return value != nullptr ? value : "";
}

} // namespace angara::engine
