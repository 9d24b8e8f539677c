#include "controller/special_leaves.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <utility>

#include <glm/matrix.hpp>
#include <tbb/parallel_for.h>

#include "controller/attributes.h"
#include "controller/oriented_bvh.h"
#include "controller/wide_bvh.h"
#include "scene/vertex_motion.h"

namespace angara::engine {
namespace {

static_assert(sizeof(gpu::RoundLeaf) == GEOMETRY_BLOCK && sizeof(gpu::PairKey) == GEOMETRY_BLOCK &&
              2 * sizeof(gpu::RoundKey) == GEOMETRY_BLOCK && sizeof(Capsule) == sizeof(gpu::RoundKey));
static_assert(VertexMotion::most_steps <= MOST_LEAF_STEPS);

std::uint32_t special_flags(const Geometry& geometry) {
    const auto steps = static_cast<std::uint32_t>(geometry.keys.empty() ? 0 : geometry.keys.size() - 1);
    return PAIR_SPECIAL | PAIR_LAST | steps << LEAF_STEPS;
}

/// That of the frame's own time for 0, and then those of the keys.
Capsule capsule_in(const LeafBlock* leaf, std::uint32_t shape) {
    const std::size_t offset = shape == 0 ? 0 : GEOMETRY_BLOCK + (shape - 1) * sizeof(Capsule);
    Capsule capsule{};
    std::memcpy(static_cast<void*>(&capsule), reinterpret_cast<const std::byte*>(leaf) + offset, sizeof capsule);
    return capsule;
}

Bounds swept_box(const LeafBlock* leaf) {
    Bounds box;
    for (std::uint32_t shape = 0; shape <= key_count(*leaf); ++shape)
        box.grow(is_round(*leaf) ? capsule_in(leaf, shape).box() : bounds_of(leaf[shape]));
    return box;
}

class RoundPacker {
public:
    RoundPacker(const GroupPart& source, std::uint32_t part, std::uint32_t first)
        : source_(source), geometry_(*source.geometry), part_(part), first_(first),
          thickening_(static_cast<float>(std::cbrt(std::abs(glm::determinant(source.transform))))) {}

    /// Leaves the blocks without flags where no ray can hit the piece. `next` is null at a strand's end.
    void pack(const CurvePiece& piece, const CurvePiece* next, LeafBlock* blocks) const {
        const Capsule capsule = placed(geometry_.positions, piece);
        bool is_proper = capsule.is_proper();
        auto* keys = reinterpret_cast<std::byte*>(blocks + 1);
        for (const VertexKey& key : geometry_.keys) {
            const Capsule then = placed(key.positions, piece);
            is_proper = is_proper && then.is_proper();
            std::memcpy(std::exchange(keys, keys + sizeof then), &then, sizeof then);
        }
        if (!is_proper) return;

        const dvec3 axis{capsule.end - capsule.start};
        const auto [at_start, at_end] = tangents_of(geometry_, piece);
        const glm::dmat3 linear{source_.transform};
        const glm::uvec2 span{glm::round(piece.range() * 65535.0f)};
        gpu::RoundLeaf leaf{
            .start = engine::pack(capsule.start, capsule.start.w),
            .end = engine::pack(capsule.end, capsule.end.w),
            .tangents = {encode_direction(linear * at_start, axis), encode_direction(linear * at_end, axis)},
            .span = span.x | span.y << 16,
            .number = first_ + piece.position,
            .next_sine = NO_NEXT_SINE,
            .part = part_,
            .flags = (leaf_flags(source_, capsule.box()) & (~LEAF_FLAGS | PAIR_FLAGS)) | special_flags(geometry_) |
                     LEAF_ROUND | (piece.begins_strand() ? ROUND_HAS_START : 0)};
        // The angle at a joint that moves is not known, so all of its sphere shows.
        if (next != nullptr && geometry_.keys.empty() && !capsule.is_sphere())
            join(leaf, placed(geometry_.positions, *next));
        *blocks = std::bit_cast<LeafBlock>(leaf);
    }

private:
    Capsule placed(std::span<const vec3> positions, const CurvePiece& piece) const {
        const auto place = [&](const vec4& sphere) {
            return vec4{transform_point(source_.transform, sphere), thickening_ * sphere.w};
        };
        const Capsule capsule = capsule_of(geometry_, positions, piece);
        return {place(capsule.start), place(capsule.end)};
    }

    static void join(gpu::RoundLeaf& leaf, const Capsule& next) {
        if (!next.is_proper() || next.is_sphere()) return;
        const vec4 change = next.end - next.start;
        leaf.next_axis = encode_direction(dvec3{change});
        leaf.next_sine = -change.w / glm::length(vec3{change});
    }

    const GroupPart& source_;
    const Geometry& geometry_;
    std::uint32_t part_, first_;
    float thickening_;
};

class PairMover {
public:
    PairMover(const GroupPart& source, std::uint32_t first)
        : source_(source), geometry_(*source.geometry), first_(first), mirrored_(mirrors(source.transform)),
          for_normals_(normal_matrix(source.transform)) {}

    bool moves(const gpu::TrianglePair& pair) const {
        return std::ranges::any_of(geometry_.keys, [&](const VertexKey& key) {
            return std::ranges::any_of(vertices_of(pair),
                                       [&](std::uint32_t v) { return key.positions[v] != geometry_.positions[v]; });
        });
    }

    /// Triangles are paired by where they are now, and may part at another time or differ in their normals.
    void add(const gpu::TrianglePair& pair, std::vector<LeafBlock>& blocks) const {
        const Vertices vertices = vertices_of(pair);
        const bool stays_joined = std::ranges::all_of(geometry_.keys, [&](const VertexKey& key) {
            const auto same = [&](std::size_t a, std::size_t b) {
                return key.positions[vertices.at(a)] == key.positions[vertices.at(b)] &&
                       (key.normals.empty() || key.normals[vertices.at(a)] == key.normals[vertices.at(b)]);
            };
            return same(0, 5) && same(2, 4);
        });
        if (stays_joined) return add_with_keys(pair, blocks);
        for (std::uint32_t which = 0; which < 2; ++which) {
            gpu::TrianglePair alone = pair_triangles(std::vector{triangle_of(pair, which)}).at(0);
            alone.triangles[0] = pair.triangles[which];
            alone.part = pair.part;
            alone.flags |= pair.flags & ~(0xfU << PAIR_TURNS);
            add_with_keys(alone, blocks);
        }
    }

private:
    /// At the four corners, and then those that the second triangle has at the corners 2 and 0.
    using Vertices = std::array<std::uint32_t, 6>;

    Vertices vertices_of(const gpu::TrianglePair& pair) const {
        const auto at = [&](std::uint32_t which, std::uint32_t corner) {
            const std::uint32_t turn = pair.flags >> (PAIR_TURNS + 2 * which) & 3;
            const uvec3 corners = wound(geometry_.triangles[pair.triangles[which] - first_], mirrored_);
            return corners[static_cast<int>((corner + 3 - turn) % 3)];
        };
        if (triangle_count(pair) == 1) return {at(0, 0), at(0, 1), at(0, 2), at(0, 0), at(0, 2), at(0, 0)};
        return {at(0, 0), at(0, 1), at(0, 2), at(1, 1), at(1, 0), at(1, 2)};
    }

    void add_with_keys(gpu::TrianglePair pair, std::vector<LeafBlock>& blocks) const {
        const Vertices vertices = vertices_of(pair);
        pair.flags = (pair.flags & (~LEAF_FLAGS | PAIR_FLAGS)) | special_flags(geometry_);
        blocks.push_back(pair);
        for (const VertexKey& key : geometry_.keys) {
            gpu::PairKey packed{};
            for (std::size_t k = 0; k < 4; ++k) {
                vec3 corner = transform_point(source_.transform, key.positions[vertices.at(k)]);
                if (!(glm::length(corner) < max_coordinate)) corner = corner_of(pair, k);
                packed.x[k] = corner.x, packed.y[k] = corner.y, packed.z[k] = corner.z;
                if (!key.normals.empty())
                    packed.normals[k] = encode_direction(for_normals_ * dvec3{key.normals[vertices.at(k)]});
            }
            blocks.push_back(std::bit_cast<LeafBlock>(packed));
        }
    }

    const GroupPart& source_;
    const Geometry& geometry_;
    std::uint32_t first_;
    bool mirrored_;
    glm::dmat3 for_normals_;
};

/// Where each leaf begins.
std::vector<std::uint32_t> starts_of(std::span<const LeafBlock> blocks) {
    check_block_count(blocks.size());
    std::vector<std::uint32_t> starts;
    for (std::uint32_t at = 0; at < blocks.size(); at += block_count(blocks[at])) starts.push_back(at);
    return starts;
}

/// Fills in the subtree's blocks. `order` holds the start of each leaf, and references count its entries until then.
void lay_out_leaves(std::span<const LeafBlock> blocks, std::span<const std::uint32_t> order, Subtree& subtree) {
    std::vector<std::uint32_t> places;
    places.reserve(order.size());
    subtree.blocks.reserve(blocks.size());
    for (const std::uint32_t start : order) {
        places.push_back(static_cast<std::uint32_t>(subtree.blocks.size()));
        std::ranges::copy(blocks.subspan(start, block_count(blocks[start])), std::back_inserter(subtree.blocks));
    }
    for (gpu::BvhNode& node : subtree.nodes) {
        for (std::uint32_t& child : node.children) {
            if (child >= BVH_LEAF && child != BVH_NOTHING) child = BVH_LEAF + places[child - BVH_LEAF];
        }
    }
}

/// What is added to the references of a tree's nodes and of its leaves.
struct Shift {
    std::uint32_t nodes = 0, leaves = 0;

    std::uint32_t operator()(std::uint32_t reference) const {
        return reference == BVH_NOTHING ? reference : reference + (reference >= BVH_LEAF ? leaves : nodes);
    }

    gpu::BvhNode operator()(gpu::BvhNode node) const {
        for (std::uint32_t& child : node.children) child = (*this)(child);
        return node;
    }
};

} // namespace

std::uint32_t leaf_flags(const GroupPart& source, const Bounds& box) {
    // Several times the widest gap between flush faces, so that it serves rays that meet them at a slant.
    const float reach = 4 * MODELLING_SHARE * magnitude(box);
    return (std::bit_cast<std::uint32_t>(reach) & ~PAIR_FLAGS) | (source.filtered ? PAIR_FILTERED : 0) |
           (source.passable ? PAIR_PASSABLE : 0);
}

std::vector<LeafBlock> round_leaves(const GroupPart& source, std::uint32_t part, std::uint32_t first) {
    const std::vector<CurvePiece> pieces = cut_into_pieces(*source.geometry);
    const std::size_t size = block_count({.flags = special_flags(*source.geometry) | LEAF_ROUND});
    check_block_count(pieces.size() * size);
    std::vector<LeafBlock> blocks(pieces.size() * size);
    const RoundPacker packer{source, part, first};
    tbb::parallel_for(std::size_t{0}, pieces.size(), [&](std::size_t i) {
        packer.pack(pieces[i], pieces[i].ends_strand() ? nullptr : &pieces[i + 1], &blocks[i * size]);
    });
    std::size_t kept = 0;
    for (std::size_t at = 0; at < blocks.size(); at += size) {
        if (blocks[at].flags == 0) continue;
        if (kept != at) std::copy_n(&blocks[at], size, &blocks[kept]);
        kept += size;
    }
    blocks.resize(kept);
    return blocks;
}

std::vector<LeafBlock> take_moving_pairs(const GroupPart& source, std::uint32_t first,
                                         std::vector<gpu::TrianglePair>& pairs) {
    const PairMover mover{source, first};
    std::vector<LeafBlock> blocks;
    std::erase_if(pairs, [&](const gpu::TrianglePair& pair) {
        const bool moves = mover.moves(pair);
        if (moves) mover.add(pair, blocks);
        return moves;
    });
    return blocks;
}

Subtree build_aligned_subtree(std::span<const LeafBlock> blocks, int stack) {
    const std::vector<std::uint32_t> starts = starts_of(blocks);
    std::vector<Bounds> boxes(starts.size());
    tbb::parallel_for(std::size_t{0}, starts.size(), [&](std::size_t i) { boxes[i] = swept_box(&blocks[starts[i]]); });
    const Bvh bvh = build_box_bvh(boxes);
    const std::vector<WideNode> nodes = widen(bvh, stack);
    Subtree subtree{.nodes = std::vector<gpu::BvhNode>(nodes.size()),
                    .root = {nodes.empty() ? bvh.root : 0, bvh.bounds}};
    tbb::parallel_for(std::size_t{0}, nodes.size(), [&](std::size_t i) { subtree.nodes[i] = quantise(nodes[i]); });
    std::vector<std::uint32_t> order(bvh.entries.size());
    std::ranges::transform(bvh.entries, order.begin(), [&](const Bvh::Entry& entry) { return starts[entry.item]; });
    lay_out_leaves(blocks, order, subtree);
    return subtree;
}

Subtree build_oriented_subtree(std::span<const LeafBlock> blocks, int stack) {
    std::vector<OrientedItem> items;
    std::vector<Capsule> keys;
    Bounds bounds;
    for (const std::uint32_t start : starts_of(blocks)) {
        const LeafBlock* leaf = &blocks[start];
        items.push_back({capsule_in(leaf, 0), start, static_cast<std::uint32_t>(keys.size()), key_count(*leaf)});
        for (std::uint32_t key = 1; key <= key_count(*leaf); ++key) keys.push_back(capsule_in(leaf, key));
        bounds.grow(swept_box(leaf));
    }
    if (items.empty()) return {};
    Subtree subtree{.nodes = build_oriented_bvh(items, keys, stack)};
    subtree.root = {subtree.nodes.empty() ? BVH_LEAF : 0, leaf_box(bounds)};
    std::vector<std::uint32_t> order(items.size());
    std::ranges::transform(items, order.begin(), &OrientedItem::label);
    items = std::vector<OrientedItem>{};
    lay_out_leaves(blocks, order, subtree);
    return subtree;
}

void add_subtree(CompiledGroup& group, const Subtree& subtree) {
    if (subtree.root.reference == BVH_NOTHING) return;
    const auto count = [](const auto& list) { return static_cast<std::uint32_t>(list.size()); };
    const std::span<const gpu::BvhNode> nodes{group.tree->at<gpu::BvhNode>(0), group.node_count};
    const std::span<const LeafBlock> blocks =
        std::span{group.tree->at<LeafBlock>(0), group.tree->bytes().size() / GEOMETRY_BLOCK}.subspan(nodes.size());
    const bool joins = group.root != BVH_NOTHING;
    const std::uint32_t added = count(subtree.nodes) + (joins ? 1 : 0), first = group.first_tree_block();
    const Shift old{0, added}, own{first + count(nodes), first + count(nodes) + added + count(blocks)};

    auto tree = std::make_shared<Arena>();
    tree->allocate<gpu::BvhNode>(nodes.size() + added + blocks.size() + subtree.blocks.size());
    gpu::BvhNode* node = std::ranges::transform(nodes, tree->at<gpu::BvhNode>(0), old).out;
    node = std::ranges::transform(subtree.nodes, node, own).out;
    WideNode root;
    root.add({own(subtree.root.reference), subtree.root.box});
    if (joins) {
        root.add({old(group.root), group.bounds});
        *node = quantise(root);
    }
    group.node_count += added;
    std::ranges::copy(subtree.blocks, std::ranges::copy(blocks, tree->at<LeafBlock>(0) + group.node_count).out);
    group.root = joins ? first + group.node_count - 1 : root.slots[0].reference;
    group.triangle_root = old(group.triangle_root);
    group.bounds = root.bounds();
    group.tree = std::move(tree);
}

} // namespace angara::engine
