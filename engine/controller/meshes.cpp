#include "controller/meshes.h"

#include <algorithm>
#include <iterator>
#include <unordered_map>
#include <utility>

#include <tbb/parallel_for.h>

#include "base/side_by_side.h"
#include "controller/attributes.h"
#include "controller/special_leaves.h"
#include "controller/wide_bvh.h"

namespace angara::engine {
namespace {

static_assert(sizeof(gpu::BvhNode) == GEOMETRY_BLOCK && sizeof(gpu::TrianglePair) == GEOMETRY_BLOCK);

/// What is left of the stack below the roots that join a group's three kinds of special leaves to its triangles.
constexpr int subtree_stack = BVH_MESH_STACK - 3;
static_assert(max_triangle_bvh_depth <= subtree_stack);

struct Leaves {
    std::vector<gpu::TrianglePair> pairs;
    std::vector<LeafBlock> moving, points, curves;
};

/// Frees each part's as it goes.
std::vector<LeafBlock> joined(std::vector<Leaves>& parts, std::vector<LeafBlock> Leaves::*kind) {
    std::size_t count = 0;
    for (const Leaves& part : parts) count += (part.*kind).size();
    std::vector<LeafBlock> all;
    all.reserve(count);
    for (Leaves& part : parts) std::ranges::copy(std::exchange(part.*kind, {}), std::back_inserter(all));
    return all;
}

std::uint32_t blocks_of(const Arena& arena) {
    return static_cast<std::uint32_t>((arena.bytes().size() + GEOMETRY_BLOCK - 1) / GEOMETRY_BLOCK);
}

std::uint64_t triangle_count(const Group& group) {
    std::uint64_t count = 0;
    for (const GroupPart& part : group.parts) count += primitive_count(*part.geometry);
    return count;
}

/// Tells a pair which part of its group it belongs to.
void label(gpu::TrianglePair& pair, const GroupPart& source, std::uint32_t part, std::uint32_t first_triangle) {
    for (std::uint32_t& triangle : std::span{pair.triangles, engine::triangle_count(pair)}) triangle += first_triangle;
    pair.part = part;
    pair.flags |= leaf_flags(source, bounds_of(pair));
}

void build_tree(std::span<const gpu::TrianglePair> pairs, int stack, CompiledGroup& group) {
    Bvh bvh = build_triangle_bvh(pairs);
    const std::vector<WideNode> nodes = widen(bvh, stack);
    bvh.nodes = decltype(bvh.nodes){};
    group.node_count = static_cast<std::uint32_t>(nodes.size());
    group.bounds = bvh.bounds;
    const std::uint32_t first = group.first_tree_block();
    const auto placed = [&](std::uint32_t reference) {
        return reference + first + (reference >= BVH_LEAF ? group.node_count : 0);
    };
    if (bvh.root != BVH_NOTHING) group.root = placed(nodes.empty() ? bvh.root : 0);

    auto tree = std::make_shared<Arena>();
    tree->allocate<gpu::BvhNode>(nodes.size() + bvh.entries.size());
    tbb::parallel_for(std::size_t{0}, nodes.size(), [&](std::size_t i) {
        WideNode node = nodes[i];
        for (BvhChild& child : node.children()) child.reference = placed(child.reference);
        tree->at<gpu::BvhNode>(0)[i] = quantise(node);
    });
    tbb::parallel_for(std::size_t{0}, bvh.entries.size(), [&](std::size_t i) {
        gpu::TrianglePair& pair = tree->at<gpu::TrianglePair>(0)[nodes.size() + i] = pairs[bvh.entries[i].item];
        if (bvh.entries[i].ends_leaf) pair.flags |= PAIR_LAST;
    });
    group.tree = std::move(tree);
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

/// Fills in the group's parts, attributes and magnitude, and returns the leaves of each part.
std::vector<Leaves> pack_parts(CompiledGroup& group) {
    const std::vector<GroupPart>& parts = group.source;
    std::vector<std::shared_ptr<const CornerTangents>> tangents(parts.size());
    tbb::parallel_for(std::size_t{0}, parts.size(), [&](std::size_t p) {
        tangents[p] = generated_tangents(parts[p].geometry, parts[p].tangent_uv_set);
    });
    std::uint32_t triangles = 0;
    std::uint64_t blocks = 0;
    for (std::size_t p = 0; p < parts.size(); ++p) {
        const std::size_t size = primitive_count(*parts[p].geometry);
        const std::uint32_t flags = attribute_flags(*parts[p].geometry, tangents[p].get());
        group.parts.push_back({triangles, static_cast<std::uint32_t>(blocks), flags});
        triangles += static_cast<std::uint32_t>(size);
        blocks += (size * attribute_words(flags) * sizeof(std::uint32_t) + GEOMETRY_BLOCK - 1) / GEOMETRY_BLOCK;
    }
    auto attributes = std::make_shared<Arena>();
    attributes->allocate<std::byte>(blocks * GEOMETRY_BLOCK);
    group.attributes = attributes;

    std::vector<Leaves> leaves(parts.size());
    std::vector<float> magnitudes(parts.size());
    tbb::parallel_for(std::uint32_t{0}, static_cast<std::uint32_t>(parts.size()), [&](std::uint32_t p) {
        const Geometry& geometry = *parts[p].geometry;
        const std::uint32_t first = group.parts[p].first_triangle;
        auto* words =
            attributes->at<std::uint32_t>(static_cast<std::uint32_t>(block_offset(group.parts[p].attributes)));
        if (geometry.is_round()) {
            pack_positions(geometry, words);
            magnitudes[p] = largest_coordinate(geometry.positions);
            (geometry.strand_sizes.empty() ? leaves[p].points : leaves[p].curves) = round_leaves(parts[p], p, first);
            return;
        }
        std::vector<Triangle> placed(geometry.triangles.size());
        pack_triangles(parts[p], tangents[p].get(), placed.data(), words);
        for (const Triangle& triangle : placed) magnitudes[p] = std::max(magnitudes[p], largest_coordinate(triangle));
        leaves[p].pairs = pair_triangles(placed);
        for (gpu::TrianglePair& pair : leaves[p].pairs) label(pair, parts[p], p, first);
        if (!geometry.keys.empty()) leaves[p].moving = take_moving_pairs(parts[p], first, leaves[p].pairs);
    });
    for (const float own : magnitudes) group.magnitude = std::max(group.magnitude, own);
    for (std::size_t p = 0; p < parts.size(); ++p) group.parts[p].rounding = stored_rounding(parts[p], group.magnitude);
    return leaves;
}

/// As if it came first in the arena.
CompiledGroup build(const Group& source) {
    CompiledGroup group{source.parts};
    std::vector<Leaves> leaves = pack_parts(group);
    const bool is_plain = std::ranges::none_of(
        source.parts, [](const GroupPart& part) { return part.geometry->is_round() || !part.geometry->keys.empty(); });
    build_tree(joined(leaves, &Leaves::pairs), is_plain ? BVH_MESH_STACK : subtree_stack, group);
    add_subtree(group, build_aligned_subtree(joined(leaves, &Leaves::moving), subtree_stack));
    group.triangle_root = group.root;
    add_subtree(group, build_aligned_subtree(joined(leaves, &Leaves::points), subtree_stack));
    add_subtree(group, build_oriented_subtree(joined(leaves, &Leaves::curves), subtree_stack));
    return group;
}

/// Gives a group another place, and its triangles other numbers. The differences may wrap around.
void relocate(CompiledGroup& group, std::uint32_t first_block, std::uint32_t first_triangle) {
    const std::uint32_t shift = first_block - group.first_block, renumbering = first_triangle - group.first_triangle;
    if (shift == 0 && renumbering == 0) return;
    auto tree = std::make_shared<Arena>(*group.tree);
    for (gpu::BvhNode& node : std::span{tree->at<gpu::BvhNode>(0), group.node_count}) {
        for (std::uint32_t& child : node.children) child += child != BVH_NOTHING ? shift : 0;
    }
    for (std::uint32_t block = group.node_count, end = blocks_of(*tree); block < end;) {
        LeafBlock& leaf = tree->at<LeafBlock>(0)[block];
        leaf.triangles[0] += renumbering;
        if (!is_round(leaf) && leaf.triangles[1] != NO_INDEX) leaf.triangles[1] += renumbering;
        block += block_count(leaf);
    }
    for (CompiledGroup::Part& part : group.parts) {
        part.first_triangle += renumbering;
        part.attributes += shift;
    }
    for (std::uint32_t* root : {&group.root, &group.triangle_root}) *root += *root != BVH_NOTHING ? shift : 0;
    group.first_block = first_block;
    group.first_triangle = first_triangle;
    group.tree = std::move(tree);
}

/// Finds compiled groups by what they were made from.
class GroupIndex {
public:
    explicit GroupIndex(const std::vector<CompiledGroup>& known) : known_(known) {
        for (const CompiledGroup& group : known) index_.emplace(key(group.source), &group);
    }

    /// Null where there is none. Of equal groups, the one in the same position is the likeliest to keep its place.
    const CompiledGroup* find(const std::vector<GroupPart>& parts, std::size_t position) const {
        if (position < known_.size() && known_[position].source == parts) return &known_[position];
        for (auto range = index_.equal_range(key(parts)); range.first != range.second; ++range.first) {
            if (range.first->second->source == parts) return range.first->second;
        }
        return nullptr;
    }

private:
    static const Geometry* key(const std::vector<GroupPart>& parts) {
        return parts.empty() ? nullptr : parts[0].geometry.get();
    }

    const std::vector<CompiledGroup>& known_;
    std::unordered_multimap<const Geometry*, const CompiledGroup*> index_;
};

/// Also marks the groups that stay in their resident places.
std::vector<CompiledGroup> find_or_build(const std::vector<Group>& groups, const GroupIndex& previous,
                                         const GroupIndex& resident, std::vector<std::uint8_t>& stays) {
    std::vector<CompiledGroup> compiled(groups.size());
    run_each(groups.size(), [&](std::size_t g) {
        const std::vector<GroupPart>& parts = groups[g].parts;
        const CompiledGroup* found = g > 0 ? resident.find(parts, g) : nullptr;
        // Whether a ray meets a transparent triangle depends on that triangle's number in the whole scene.
        stays[g] = found != nullptr && std::ranges::none_of(parts, &GroupPart::filtered) ? 1 : 0;
        if (found == nullptr) found = previous.find(parts, g);
        compiled[g] = found != nullptr ? *found : build(groups[g]);
    });
    return compiled;
}

/// In blocks. That of a tree that may deform grows in steps, the first of which holds nearly every mesh's.
std::uint64_t room_for_tree(const Group& source, const CompiledGroup& group) {
    const std::uint64_t needed = blocks_of(*group.tree), step = triangle_count(source) / 8 + 1;
    return source.may_deform ? std::max<std::uint64_t>((needed + step - 1) / step, 9) * step : needed;
}

} // namespace

void check_block_count(std::uint64_t blocks) {
    if (blocks <= max_blocks) return;
    fail(ErrorKind::device, "the scene's geometry needs more than {} GiB, which is the limit",
         std::uint64_t{max_blocks} * GEOMETRY_BLOCK >> 30);
}

std::uint32_t CompiledGroup::first_tree_block() const { return first_block + blocks_of(*attributes); }

CompiledMeshes compile_meshes(const std::vector<Group>& groups, const CompiledMeshes& previous,
                              const CompiledMeshes& resident) {
    free_unused_tangents();
    const std::size_t count = groups.size();
    std::vector<std::uint64_t> first_triangles(count + 1), first_blocks(count + 1, resident.end);
    for (std::size_t g = 0; g < count; ++g) first_triangles[g + 1] = first_triangles[g] + triangle_count(groups[g]);
    // Two triangles take a block at least.
    check_block_count(first_triangles.back() / 2);

    std::vector<std::uint8_t> stays(count);
    CompiledMeshes meshes{find_or_build(groups, GroupIndex{previous.groups}, GroupIndex{resident.groups}, stays),
                          resident.segments};
    for (std::size_t g = 0; g < count; ++g) {
        const CompiledGroup& group = meshes.groups[g];
        const std::uint64_t room = blocks_of(*group.attributes) + room_for_tree(groups[g], group);
        first_blocks[g + 1] = first_blocks[g] + (stays[g] != 0 ? 0 : room);
    }
    check_block_count(first_blocks.back());
    meshes.end = static_cast<std::uint32_t>(first_blocks.back());

    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t g) {
        if (stays[g] != 0) return;
        relocate(meshes.groups[g], static_cast<std::uint32_t>(first_blocks[g]),
                 static_cast<std::uint32_t>(first_triangles[g]));
    });
    for (const CompiledGroup& group : meshes.groups) {
        if (group.first_block < resident.end) continue;
        for (const Segment& segment : {Segment{block_offset(group.first_block), group.attributes},
                                       Segment{block_offset(group.first_tree_block()), group.tree}}) {
            if (!segment.arena->bytes().empty()) meshes.segments.push_back(segment);
        }
    }
    return meshes;
}

} // namespace angara::engine
