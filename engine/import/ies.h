// IES LM-63 photometric files, in the editions from 1986 to 2019.
#pragma once

#include <string>

#include "import/source_file.h"
#include "scene/ies_profile.h"

namespace angara::engine {

inline constexpr std::size_t max_ies_bytes = 16 << 20, max_ies_angles = 4096, max_ies_values = 1 << 20;

/// Throws an input error that names the fault, but not the file.
IesProfile parse_ies(std::string bytes, std::string name);

/// Its errors name the file too.
IesProfile read_ies(const SourceFile& source);

} // namespace angara::engine
