#pragma once

#include <string>
#include <vector>

namespace angara::engine {

/// How the colour's halves differ from it: one is the colour plus this, and the other the colour minus this.
inline std::vector<std::string> noise_channel_names() {
    return {"denoise.noise.R", "denoise.noise.G", "denoise.noise.B"};
}

/// For each half, in the order of gpu::GUIDE_.
inline std::vector<std::string> guide_channel_names() {
    std::vector<std::string> names;
    for (const std::string half : {"denoise.a.", "denoise.b."}) {
        for (const char* guide : {"normal.X", "normal.Y", "normal.Z", "albedo.R", "albedo.G", "albedo.B", "nearness.Y",
                                  "emission.Y", "arrived.Y", "unshadowed.Y"})
            names.push_back(half + guide);
    }
    return names;
}

} // namespace angara::engine
