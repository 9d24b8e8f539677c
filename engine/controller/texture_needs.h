#pragma once

#include <cstdint>

namespace angara::engine {

/// What a scene's textures ask of the kernels and of a device.
struct TextureNeeds {
    /// Whether some texture has UDIM tiles or mip maps, and whether traversal may meet such a one.
    bool has_tables = false, has_tables_on_opacity = false;
    /// The least budget that they can be brought within, and the size of the largest of them, in bytes.
    std::uint64_t least_budget = 0, largest = 0;
};

} // namespace angara::engine
