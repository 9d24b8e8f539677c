// What the reader and its OpenVDB module agree on. Linking OpenVDB's 55 MB would slow every start of the reader.
#pragma once

#include <string_view>

#include "import/vdb/grid_file.h"

namespace angara::engine {

/// Failures are thrown as `std::exception`.
struct VdbModule {
    /// Called before a grid's bricks are allocated. It throws to refuse their box.
    using BoxCheck = void (*)(const IndexBox& bricks);

    /// Tells the two formats apart by their first bytes.
    GridFile (*read)(std::string_view bytes, BoxCheck check);
};

/// The module's `VdbModule`. The number changes with that struct and with `GridFile`.
inline constexpr const char* vdb_module_symbol = "angara_vdb_module_1";

} // namespace angara::engine
