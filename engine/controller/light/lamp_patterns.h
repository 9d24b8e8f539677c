#pragma once

#include <map>

#include "controller/arena.h"
#include "scene/light.h"
#include "shared/light.h"

namespace angara::engine {

/// Stores the IES profiles and the textures of lamps, each once.
class LampPatterns {
public:
    explicit LampPatterns(Arena& arena) : arena_(arena) {}

    /// Gives the lamp those of the light. Returns the mean colour of its texture, or 1.
    vec3 attach(const Light& light, gpu::Lamp& lamp);

private:
    struct StoredImage {
        std::uint32_t offset = 0;
        vec3 mean{1};
    };

    std::uint32_t store(const IesProfile& profile);
    StoredImage store(const Bitmap& bitmap);

    Arena& arena_;
    std::map<const IesProfile*, std::uint32_t> profiles_;
    std::map<const Bitmap*, StoredImage> images_;
};

} // namespace angara::engine
