// NVIDIA's driver compiles one process's programs in turn. So while one is compiled here, angara-reader compiles
// others.
#pragma once

#include <string>
#include <string_view>

#include "device/discovery.h"

namespace angara::engine {

/// The program's binary, from another process. Empty after any failure, which compiling it here will then explain.
std::string compile_in_reader(const DeviceInfo& device, std::string_view text, const std::string& flags);

/// The reader's side of that. `arguments` are those of its request.
std::string compile_for_parent(const std::vector<std::string>& arguments, std::string_view text);

} // namespace angara::engine
