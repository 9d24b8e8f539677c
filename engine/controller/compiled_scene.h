#pragma once

#include <array>
#include <string>
#include <vector>

#include "controller/arena.h"
#include "controller/graph_needs.h"
#include "controller/ids.h"
#include "controller/texture_needs.h"
#include "shared/frame.h"

namespace angara::engine {

/// The arenas of a scene, in the order of a kernel's arguments.
enum class SceneBuffer {
#define ANGARA_ENUMERATOR(name) name,
    SCENE_ARENAS(ANGARA_ENUMERATOR)
#undef ANGARA_ENUMERATOR
        count
};

inline constexpr auto scene_buffer_count = static_cast<std::size_t>(SceneBuffer::count);

/// Into CompiledScene's meshes and groups.
struct ObjectLinks {
    std::uint32_t mesh = 0, group = 0;
};

/// A scene as kernels read it. It never changes, and all workers share it.
struct CompiledScene {
    gpu::SceneLayout layout{};
    std::array<Segments, scene_buffer_count> buffers;
    /// Makes the buffers as they follow from the scene's data alone. `buffers` gives the same pixels, but its top level
    /// is cut into pages, and the shape of that tree depends on the edits that led to the scene.
    std::function<std::array<Segments, scene_buffer_count>()> canonical_buffers;

    /// Whether it has something that only the full variant of the shading kernel handles.
    bool needs_full_shading = false;
    /// Whether some lamp has a size.
    bool has_lamp_shapes = false;
    /// Whether something moves while the shutter is open. That implies full shading.
    bool has_blur = false;
    /// Whether some object has a material of that kind.
    bool has_holdout = false, has_catcher = false, shadows_bumps = false;
    /// Whether some object lets light through without blurring it.
    bool has_clear_glass = false;
    /// Whether some object has curves or points.
    bool has_curves = false;
    GraphNeeds graphs;
    TextureNeeds textures;

    /// Radiances that the film must hold: about the brightest of the lights, each taken as a whole; the greatest of any
    /// texel or tiny lamp; and about the least that a light shows or casts, which is infinite where there is none.
    float brightest = 0, peak = 0, dimmest = 1;

    /// Objects are sorted by path, materials by first use, and meshes are in the scene's order.
    SharedList<Identity> objects, meshes, materials;
    /// The IDs of `objects`, which are read without putting a path together.
    SharedList<AssignedId> object_ids;
    /// The top-level nodes that hold objects.
    SharedList<Identity> groups;
    SharedList<ObjectLinks> object_links;
    /// What Cryptomatte calls each object and material: its own name where no other has that, else its identity's.
    SharedList<std::string> object_labels, material_labels;
    /// By the index that lights and materials hold.
    std::vector<std::string> light_groups;
};

} // namespace angara::engine
