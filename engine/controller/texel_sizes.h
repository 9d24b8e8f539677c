// How large a camera sees the texels of each picture, where it sees them largest.
//
// Each mesh is cut into patches, which have a box and a mean density of UVs. A patch counts from its box's nearest
// point, whatever hides it, and as farther off where it lies outside the frame.
#pragma once

#include "controller/objects.h"
#include "controller/textures.h"
#include "shared/frame.h"

namespace angara::engine {

struct Geometry;

class TexelSizes {
public:
    /// In pixels of a frame of this size, for a texel of level 0. Pictures that no triangle shows are left out.
    BitmapMap<float> measure(const Scene& scene, const std::vector<Placement>& objects, const gpu::CameraRecord& camera,
                             const glm::ivec2& frame);

    struct Patch {
        Bounds box;
        /// Both are 0 for a geometry without UVs.
        double area = 0, uv_area = 0;
        /// Of UDIM; 0 for none.
        int tile = 0;
    };

    struct Patches {
        Bounds box;
        /// The second has one for each tile, for objects that are far away.
        std::vector<Patch> fine, coarse;
    };

private:
    /// Those of the last scene, by the UV set.
    std::map<std::pair<std::shared_ptr<const Geometry>, int>, Patches> patches_;
};

} // namespace angara::engine
