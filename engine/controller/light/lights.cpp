#include "controller/light/lights.h"

#include <algorithm>

#include <tbb/parallel_for.h>

#include "controller/light/emitters.h"
#include "controller/light/lamp_patterns.h"
#include "controller/light/tree.h"
#include "scene/lamp_emission.h"
#include "shared/ray_kind.h"

namespace angara::engine {
namespace {

std::vector<gpu::SunLight> make_suns(std::span<const PlacedLight> lights, const CompiledSky& sky,
                                     std::uint32_t sky_group) {
    std::vector<gpu::SunLight> suns;
    if (const std::optional<SkySun>& sun = sky.sun) {
        suns.push_back(
            make_sun(sun->direction, sun->irradiance, sun->angle, sun->is_in_graph ? SUN_IN_SKY_GRAPH : 0, sky_group));
    }
    for (const PlacedLight& placed : lights) {
        const Light& light = placed.light;
        const vec3 axis = light_axis(placed.transform);
        if (light.type != LightType::sun || axis == vec3{0}) continue;
        suns.push_back(
            make_sun(-axis, peak_emission(light), to_radians(light.angle), hidden_from(light), placed.group));
        suns.back().track = placed.track.offset;
    }
    std::erase_if(suns, [](const gpu::SunLight& sun) { return !(sun.emission.w > 0); });

    // Half of the weight is shared evenly, since the brightest sun may be in shadow.
    float mean = 0;
    for (const gpu::SunLight& sun : suns) mean += sun.emission.w / static_cast<float>(suns.size());
    for (gpu::SunLight& sun : suns) sun.emission.w = 0.5f * (sun.emission.w + mean);
    return suns;
}

/// A lamp's intensity follows the mean of its texture.
void tint_cluster(Cluster& cluster, const vec3& emission, const vec3& mean_texel) {
    if (cluster.intensity > 0)
        cluster.intensity = tree_intensity(emission * mean_texel, cluster.intensity / grey(emission));
}

struct Lamps {
    std::vector<gpu::Lamp> records;
    std::vector<Cluster> clusters;
};

/// Their profiles and textures go into the arena.
Lamps make_lamps(std::span<const PlacedLight> lights, Arena& arena) {
    Lamps lamps;
    LampPatterns patterns{arena};
    for (const PlacedLight& placed : lights) {
        if (placed.light.type == LightType::sun) continue;
        std::optional<gpu::Lamp> lamp = make_lamp(placed);
        if (!lamp) continue;
        const vec3 mean_texel = patterns.attach(placed.light, *lamp);
        lamps.records.push_back(*lamp);
        Cluster& cluster = lamps.clusters.emplace_back(bound_sweep(placed, *lamp));
        if (lamp->image != NO_INDEX) tint_cluster(cluster, xyz(lamp->emission), mean_texel);
    }
    return lamps;
}

std::vector<TreeLeaf> make_leaves(std::span<const EmissiveTriangle> triangles, std::span<const Cluster> lamps) {
    std::vector<TreeLeaf> leaves(triangles.size() + lamps.size());
    tbb::parallel_for(std::size_t{0}, triangles.size(), [&](std::size_t i) {
        leaves[i] = {bound_sweep(triangles[i]), static_cast<std::uint32_t>(i)};
    });
    for (std::uint32_t i = 0; i < lamps.size(); ++i) leaves[triangles.size() + i] = {lamps[i], i};
    std::erase_if(leaves, [](const TreeLeaf& leaf) { return leaf.cluster.intensity == 0; });
    return leaves;
}

std::uint32_t store_triangles(std::span<const EmissiveTriangle> triangles, Arena& arena) {
    const std::uint32_t offset = arena.allocate<gpu::TriangleLight>(triangles.size());
    auto* stored = arena.at<gpu::TriangleLight>(offset);
    for (const EmissiveTriangle& triangle : triangles) {
        const auto& [a, b, c] = triangle.vertices;
        *stored++ = {a.x, a.y, a.z, NO_INDEX, b.x, b.y, b.z, triangle.instance, c.x, c.y, c.z, triangle.triangle};
    }
    return offset;
}

std::uint32_t store_tracks(std::span<const EmissiveTriangle> triangles, Arena& arena) {
    if (std::ranges::none_of(triangles, &EmissiveTriangle::track)) return NO_INDEX;
    const std::uint32_t offset = arena.allocate<std::uint32_t>(triangles.size());
    std::ranges::transform(triangles, arena.at<std::uint32_t>(offset), [](const EmissiveTriangle& triangle) {
        return triangle.track != nullptr ? triangle.track->offset : NO_INDEX;
    });
    return offset;
}

/// Tells each triangle and lamp where in the tree it lies.
void number_leaves(std::span<const TreeLeaf> leaves, CompiledLights& compiled) {
    auto* triangles = compiled.arena.at<gpu::TriangleLight>(compiled.layout.triangles);
    auto* lamps = compiled.arena.at<gpu::Lamp>(compiled.layout.lamps);
    for (std::uint32_t place = 0; place < leaves.size(); ++place) {
        const std::uint32_t index = leaves[place].index, flags = leaves[place].cluster.flags;
        if ((flags & CLUSTER_LAMP) != 0) {
            lamps[index].leaf = place;
        } else {
            triangles[index].leaf = place | ((flags & CLUSTER_DOUBLE_SIDED) != 0 ? TRIANGLE_LIGHT_DOUBLE_SIDED : 0);
        }
    }
}

} // namespace

CompiledLights compile_lights(std::span<const EmissiveTriangle> triangles, std::span<const PlacedLight> lights,
                              const CompiledSky& sky, std::uint32_t sky_group) {
    const std::vector<gpu::SunLight> suns = make_suns(lights, sky, sky_group);
    CompiledLights compiled;
    Arena& arena = compiled.arena;
    const auto [lamps, lamp_clusters] = make_lamps(lights, arena);
    std::vector<TreeLeaf> leaves = make_leaves(triangles, lamp_clusters);
    const std::size_t node_count = tree_node_count(leaves.size());

    gpu::LightLayout& layout = compiled.layout;
    constexpr std::size_t padding = 256;
    arena.reserve(arena.bytes().size() + suns.size() * sizeof(gpu::SunLight) + lamps.size() * sizeof(gpu::Lamp) +
                  triangles.size() * sizeof(gpu::TriangleLight) + node_count * sizeof(gpu::LightNode) + padding);
    layout.sky_group = sky_group;
    layout.suns = arena.append(suns);
    layout.sun_count = static_cast<std::uint32_t>(suns.size());
    layout.lamps = arena.append(lamps);
    layout.triangles = store_triangles(triangles, arena);
    layout.nodes = arena.allocate<gpu::LightNode>(node_count);
    layout.node_count = static_cast<std::uint32_t>(node_count);
    layout.triangle_tracks = store_tracks(triangles, arena);

    build_light_tree(leaves, {arena.at<gpu::LightNode>(layout.nodes), node_count});
    number_leaves(leaves, compiled);
    const auto is_selective = [](const auto& light) { return (light.hidden_from & ~RAY_CAMERA) != 0; };
    compiled.has_lamp_shapes = std::ranges::any_of(suns, is_selective);
    for (const gpu::Lamp& lamp : lamps)
        compiled.has_lamp_shapes |= lamp.shape != LAMP_POINT || lamp.profile != NO_INDEX || is_selective(lamp);
    return compiled;
}

} // namespace angara::engine
