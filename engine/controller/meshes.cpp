#include "controller/meshes.h"

#include <algorithm>
#include <bit>
#include <unordered_map>

#include <tbb/parallel_for.h>

#include "controller/attributes.h"
#include "controller/boxes.h"

namespace angara::engine {
namespace {

constexpr std::uint32_t node_units = sizeof(gpu::BvhNode) / Arena::unit;
constexpr std::uint32_t leaf_units = sizeof(gpu::LeafTriangle) / Arena::unit;
constexpr std::uint32_t attribute_units = sizeof(gpu::TriangleAttributes) / Arena::unit;

void check_size(std::uint64_t triangles, std::uint64_t units) {
    if (units < BVH_PAYLOAD) return;
    fail(ErrorKind::device, "the scene's {} distinct triangles need more than 16 GiB, which is the limit", triangles);
}

std::uint64_t triangle_count(const Group& group) {
    std::uint64_t count = 0;
    for (const GroupPart& part : group.parts) count += part.geometry->triangles.size();
    return count;
}

/// For the nodes and leaves over this many triangles.
std::uint64_t most_tree_units(std::uint64_t triangles) {
    const std::uint64_t entries = most_bvh_entries(triangles);
    return Arena::units_for(entries * sizeof(gpu::BvhNode)) + Arena::units_for(entries * sizeof(gpu::LeafTriangle));
}

/// Several times the widest gap between flush faces, so that it serves rays that meet them at a slant.
float reach_of(const Triangle& triangle) { return 4 * MODELLING_SHARE * magnitude(bounds_of(triangle)); }

float with_flags(float value, std::uint32_t flags) {
    return std::bit_cast<float>((std::bit_cast<std::uint32_t>(value) & ~0xffU) | flags);
}

void write_tree(const Bvh& bvh, std::span<const Triangle> triangles, CompiledGroup& group, Arena& arena) {
    group.nodes = {arena.allocate<gpu::BvhNode>(bvh.nodes.size()), static_cast<std::uint32_t>(bvh.nodes.size())};
    group.leaves = {arena.allocate<gpu::LeafTriangle>(bvh.entries.size()),
                    static_cast<std::uint32_t>(bvh.entries.size())};
    const auto placed = [&](std::uint32_t reference) {
        if (reference < BVH_LEAF) return group.nodes.offset + reference * node_units;
        return BVH_LEAF | (group.leaves.offset + (reference & BVH_PAYLOAD) * leaf_units);
    };
    if (bvh.root != BVH_NOTHING) group.root = placed(bvh.root);
    group.bounds = bvh.bounds;

    tbb::parallel_for(std::size_t{0}, bvh.nodes.size(), [&](std::size_t i) {
        gpu::BvhNode node = bvh.nodes[i];
        node.children = {placed(node.children.x), placed(node.children.y), 0, 0};
        arena.at<gpu::BvhNode>(group.nodes.offset)[i] = node;
    });
    tbb::parallel_for(std::size_t{0}, bvh.entries.size(), [&](std::size_t i) {
        const std::uint32_t index = bvh.entries[i].item;
        const auto after = std::partition_point(group.parts.begin(), group.parts.end(),
                                                [&](const auto& p) { return p.first_triangle <= index; });
        const auto part = static_cast<std::uint32_t>(after - group.parts.begin() - 1);
        const std::uint32_t flags = (bvh.entries[i].ends_leaf ? TRIANGLE_LAST : 0) |
                                    (group.source[part].filtered ? TRIANGLE_FILTERED : 0) |
                                    (group.source[part].passable ? TRIANGLE_PASSABLE : 0);
        const Triangle& triangle = triangles[index];
        arena.at<gpu::LeafTriangle>(group.leaves.offset)[i] = {pack(triangle[0], std::bit_cast<float>(index)),
                                                               pack(triangle[1], with_flags(reach_of(triangle), flags)),
                                                               pack(triangle[2], std::bit_cast<float>(part))};
    });
}

/// Of the points that rays can reach.
float largest_coordinate(std::span<const vec3> points) {
    float largest = 0;
    for (const vec3& point : points) {
        const float coordinate = max_component(glm::abs(point));
        if (coordinate < max_coordinate) largest = std::max(largest, coordinate);
    }
    return largest;
}

/// As in gpu::Surface. Survey data has its vertices far out, and keeps their errors when it is moved to the origin.
float stored_rounding(const GroupPart& part, float placed_magnitude) {
    const glm::dmat3 axes{part.transform};
    const double scale = std::max({glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])});
    const auto magnitude = static_cast<float>(scale * largest_coordinate(part.geometry->positions));
    return magnitude > 4 * placed_magnitude && magnitude < max_coordinate ? 0x1p-23f * magnitude : 0;
}

/// As if it came first in the buffer.
CompiledGroup build(const Group& source) {
    CompiledGroup group{source.parts};
    auto attributes = std::make_shared<Arena>(), tree = std::make_shared<Arena>();
    std::uint32_t count = 0;
    for (const GroupPart& part : source.parts) {
        const Geometry& geometry = *part.geometry;
        const std::size_t size = geometry.triangles.size();
        group.parts.push_back(
            {count, has_extras(geometry) ? tree->allocate<gpu::TriangleExtras>(size) : NO_INDEX,
             (geometry.normals.empty() ? 0 : SURFACE_NORMALS) | (geometry.tangents.empty() ? 0 : SURFACE_TANGENTS)});
        count += static_cast<std::uint32_t>(size);
    }
    attributes->allocate<gpu::TriangleAttributes>(count);

    std::vector<Triangle> triangles(count);
    tbb::parallel_for(std::size_t{0}, source.parts.size(), [&](std::size_t p) {
        const CompiledGroup::Part& part = group.parts[p];
        pack_triangles(source.parts[p], triangles.data() + part.first_triangle,
                       attributes->at<gpu::TriangleAttributes>(0) + part.first_triangle,
                       part.extras != NO_INDEX ? tree->at<gpu::TriangleExtras>(part.extras) : nullptr);
    });
    for (const Triangle& triangle : triangles)
        group.magnitude = std::max(group.magnitude, largest_coordinate(triangle));
    for (std::size_t p = 0; p < source.parts.size(); ++p)
        group.parts[p].rounding = stored_rounding(source.parts[p], group.magnitude);

    const Bvh bvh = build_triangle_bvh(triangles);
    tree->reserve(Arena::units_for(tree->bytes().size()) * Arena::unit + std::span{bvh.nodes}.size_bytes() +
                  bvh.entries.size() * sizeof(gpu::LeafTriangle));
    write_tree(bvh, triangles, group, *tree);
    group.attributes.arena = std::move(attributes);
    group.tree.arena = std::move(tree);
    return group;
}

/// Gives a group's tree another place, and its triangles other numbers. The differences may wrap around.
void relocate(CompiledGroup& group, std::uint32_t offset, std::uint32_t first_triangle) {
    const std::uint32_t shift = offset - group.tree.offset, renumbering = first_triangle - group.first_triangle;
    if (shift == 0 && renumbering == 0) return;
    auto arena = std::make_shared<Arena>(*group.tree.arena);
    for (gpu::BvhNode& node : std::span{arena->at<gpu::BvhNode>(group.nodes.offset), group.nodes.count}) {
        node.children.x += shift;
        node.children.y += shift;
    }
    for (gpu::LeafTriangle& leaf : std::span{arena->at<gpu::LeafTriangle>(group.leaves.offset), group.leaves.count})
        leaf.a.w = std::bit_cast<float>(std::bit_cast<std::uint32_t>(leaf.a.w) + renumbering);
    for (CompiledGroup::Part& part : group.parts) {
        part.first_triangle += renumbering;
        if (part.extras != NO_INDEX) part.extras += shift;
    }
    if (group.root != BVH_NOTHING) group.root += shift;
    group.first_triangle = first_triangle;
    group.tree = {offset, std::move(arena)};
}

std::vector<CompiledGroup> find_or_build(const std::vector<Group>& groups, const std::vector<CompiledGroup>& known) {
    const auto key = [](const std::vector<GroupPart>& parts) {
        return parts.empty() ? nullptr : parts[0].geometry.get();
    };
    std::unordered_multimap<const Geometry*, const CompiledGroup*> index;
    for (const CompiledGroup& group : known) index.emplace(key(group.source), &group);

    std::vector<CompiledGroup> compiled(groups.size());
    tbb::parallel_for(std::size_t{0}, groups.size(), [&](std::size_t g) {
        const std::vector<GroupPart>& parts = groups[g].parts;
        // Of equal groups, the one in the same position is the likeliest to keep its place.
        const CompiledGroup* found = g < known.size() && known[g].source == parts ? &known[g] : nullptr;
        for (auto range = index.equal_range(key(parts)); found == nullptr && range.first != range.second;
             ++range.first) {
            if (range.first->second->source == parts) found = range.first->second;
        }
        compiled[g] = found != nullptr ? *found : build(groups[g]);
    });
    return compiled;
}

std::uint64_t room_for_tree(const Group& source, const CompiledGroup& group) {
    const std::uint64_t needed = Arena::units_for(group.tree.arena->bytes().size());
    return source.may_deform ? std::max(needed, group.nodes.offset + most_tree_units(triangle_count(source))) : needed;
}

} // namespace

CompiledMeshes compile_meshes(const std::vector<Group>& groups, const CompiledMeshes& previous) {
    const std::size_t count = groups.size();
    std::vector<std::uint64_t> first_triangles(count + 1), offsets(count);
    for (std::size_t g = 0; g < count; ++g) first_triangles[g + 1] = first_triangles[g] + triangle_count(groups[g]);
    const std::uint64_t triangles = first_triangles.back();
    check_size(triangles, triangles * attribute_units);

    CompiledMeshes meshes{find_or_build(groups, previous.groups)};
    const std::uint64_t attributes = room_for_tree(groups.at(0), meshes.groups[0]);
    std::uint64_t end = attributes + Arena::units_for(triangles * sizeof(gpu::TriangleAttributes));
    for (std::size_t g = 1; g < count; ++g) {
        offsets[g] = end;
        end += room_for_tree(groups[g], meshes.groups[g]);
    }
    check_size(triangles, end);
    meshes.attributes = static_cast<std::uint32_t>(attributes);
    meshes.end = static_cast<std::uint32_t>(end);

    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t g) {
        CompiledGroup& group = meshes.groups[g];
        relocate(group, static_cast<std::uint32_t>(offsets[g]), static_cast<std::uint32_t>(first_triangles[g]));
        group.attributes.offset = meshes.attributes + group.first_triangle * attribute_units;
    });
    for (const CompiledGroup& group : meshes.groups) {
        for (const Segment& segment : {group.tree, group.attributes}) {
            if (!segment.arena->bytes().empty()) meshes.segments.push_back(segment);
        }
    }
    std::ranges::sort(meshes.segments, {}, &Segment::offset);
    return meshes;
}

} // namespace angara::engine
