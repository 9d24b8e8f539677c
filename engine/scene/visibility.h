// Which rays see a scene's nodes.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "scene/scene.h"
#include "shared/ray_kind.h"

namespace angara::engine {

/// A member of `RayVisibility`, with its key in a scene file and its bit.
struct RayKindInfo {
    std::string_view name;
    bool RayVisibility::*is_seen;
    std::uint32_t bit;
};

inline constexpr std::array<RayKindInfo, 5> ray_kinds{
    {{"camera", &RayVisibility::camera, RAY_CAMERA},
     {"shadow", &RayVisibility::shadow, RAY_SHADOW},
     {"diffuse", &RayVisibility::diffuse, RAY_DIFFUSE},
     {"glossy", &RayVisibility::glossy, RAY_GLOSSY},
     {"transmission", &RayVisibility::transmission, RAY_TRANSMISSION}}};

/// For each node, the bits of the kinds of ray that do not see it or a node above it.
std::vector<std::uint32_t> hidden_from_rays(const Scene& scene);

/// A copy without the meshes and lamps that are hidden; nothing where no node is.
std::optional<Scene> without_hidden(const Scene& scene);

/// Hides a lamp from the rays that do not see its node. It goes on casting shadows.
void hide_from_rays(Light& lamp, std::uint32_t hidden_from);

} // namespace angara::engine
