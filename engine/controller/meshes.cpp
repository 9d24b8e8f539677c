#include "controller/meshes.h"

#include <algorithm>
#include <bit>

#include <tbb/parallel_for.h>

#include "controller/attributes.h"

namespace angara::engine {
namespace {

constexpr std::uint32_t node_units = sizeof(gpu::BvhNode) / Arena::unit;
constexpr std::uint32_t leaf_units = sizeof(gpu::LeafTriangle) / Arena::unit;

/// A group on its way into the arena.
struct Build {
    std::uint32_t first_triangle = 0, triangle_count = 0;
    Bvh bvh;
    std::uint32_t nodes = 0, leaves = 0;
};

void check_size(std::uint64_t triangles, std::uint64_t bytes) {
    if (bytes / Arena::unit < BVH_PAYLOAD) return;
    fail(ErrorKind::device, "the scene's {} distinct triangles need more than 16 GiB, which is the limit", triangles);
}

/// Numbers the triangles of all groups, and makes room for their attributes.
std::uint32_t allocate_attributes(CompiledMeshes& meshes, std::vector<Build>& builds, Arena& arena) {
    std::uint64_t total = 0;
    for (const Group& group : meshes.source) {
        for (const GroupPart& part : group) total += part.geometry->triangles.size();
    }
    check_size(total, total * sizeof(gpu::TriangleAttributes));
    // Enough for most trees too, so that the attributes need not move when those are added.
    arena.reserve(total * 256);
    meshes.attributes = arena.allocate<gpu::TriangleAttributes>(total);

    std::uint32_t next = 0;
    for (std::size_t g = 0; g < builds.size(); ++g) {
        builds[g].first_triangle = next;
        for (const GroupPart& part : meshes.source[g]) {
            const Geometry& geometry = *part.geometry;
            const std::size_t count = geometry.triangles.size();
            meshes.groups[g].parts.push_back(
                {next, has_extras(geometry) ? arena.allocate<gpu::TriangleExtras>(count) : NO_INDEX,
                 (geometry.normals.empty() ? 0 : SURFACE_NORMALS) |
                     (geometry.tangents.empty() ? 0 : SURFACE_TANGENTS)});
            next += static_cast<std::uint32_t>(count);
        }
        builds[g].triangle_count = next - builds[g].first_triangle;
    }
    return next;
}

void write_tree(const Group& group, const Build& build, std::span<const Triangle> triangles, CompiledGroup& compiled,
                Arena& arena) {
    const Bvh& bvh = build.bvh;
    const auto placed = [&](std::uint32_t reference) {
        if (reference < BVH_LEAF) return build.nodes + reference * node_units;
        return BVH_LEAF | (build.leaves + (reference & BVH_PAYLOAD) * leaf_units);
    };
    if (bvh.root != BVH_NOTHING) compiled.root = placed(bvh.root);
    compiled.bounds = bvh.bounds;

    tbb::parallel_for(std::size_t{0}, bvh.nodes.size(), [&](std::size_t i) {
        gpu::BvhNode node = bvh.nodes[i];
        node.children = {placed(node.children.x), placed(node.children.y), 0, 0};
        arena.at<gpu::BvhNode>(build.nodes)[i] = node;
    });
    tbb::parallel_for(std::size_t{0}, bvh.entries.size(), [&](std::size_t i) {
        const std::uint32_t index = build.first_triangle + bvh.entries[i].item;
        const auto after = std::partition_point(compiled.parts.begin(), compiled.parts.end(),
                                                [&](const auto& p) { return p.first_triangle <= index; });
        const auto part = static_cast<std::uint32_t>(after - compiled.parts.begin() - 1);
        const std::uint32_t flags =
            (bvh.entries[i].ends_leaf ? TRIANGLE_LAST : 0) | (group[part].filtered ? TRIANGLE_FILTERED : 0);
        const Triangle& triangle = triangles[index];
        arena.at<gpu::LeafTriangle>(build.leaves)[i] = {pack(triangle[0], std::bit_cast<float>(index)),
                                                        pack(triangle[1], std::bit_cast<float>(flags)),
                                                        pack(triangle[2], std::bit_cast<float>(part))};
    });
}

} // namespace

CompiledMeshes compile_meshes(std::vector<Group> groups) {
    CompiledMeshes meshes{std::move(groups)};
    const std::size_t count = meshes.source.size();
    meshes.groups.resize(count);
    std::vector<Build> builds(count);
    auto arena = std::make_shared<Arena>();
    std::vector<Triangle> triangles(allocate_attributes(meshes, builds, *arena));

    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t g) {
        tbb::parallel_for(std::size_t{0}, meshes.source[g].size(), [&](std::size_t p) {
            const CompiledGroup::Part& part = meshes.groups[g].parts[p];
            pack_triangles(meshes.source[g][p], triangles.data() + part.first_triangle,
                           arena->at<gpu::TriangleAttributes>(meshes.attributes) + part.first_triangle,
                           part.extras != NO_INDEX ? arena->at<gpu::TriangleExtras>(part.extras) : nullptr);
        });
        builds[g].bvh =
            build_triangle_bvh(std::span{triangles}.subspan(builds[g].first_triangle, builds[g].triangle_count));
    });

    for (Build& build : builds) {
        build.nodes = arena->allocate<gpu::BvhNode>(build.bvh.nodes.size());
        build.leaves = arena->allocate<gpu::LeafTriangle>(build.bvh.entries.size());
    }
    check_size(triangles.size(), arena->bytes().size());
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t g) {
        write_tree(meshes.source[g], builds[g], triangles, meshes.groups[g], *arena);
    });
    meshes.arena = std::move(arena);
    return meshes;
}

} // namespace angara::engine
