#pragma once

#include <cstdint>
#include <string>

#include "angara/text.h"

namespace angara::engine {

/// For people: "512 bytes", "7.8 GiB".
std::string format_bytes(std::uint64_t bytes);

} // namespace angara::engine
