#include <algorithm>
#include <random>

#include <catch2/catch.hpp>

#include "controller/meshes.h"
#include "controller/reinsertion.h"
#include "controller/wide_bvh.h"
#include "scene/shapes.h"

using namespace angara;
using namespace angara::engine;

namespace {

/// Its triangles come in no order, and begin at any of their vertices.
Geometry shuffled_sphere() {
    Geometry sphere = make_sphere(1, 96);
    std::mt19937 random{1};
    std::ranges::shuffle(sphere.triangles, random);
    for (uvec3& corners : sphere.triangles) {
        for (auto turns = random() % 3; turns > 0; --turns) corners = {corners.y, corners.z, corners.x};
    }
    return sphere;
}

/// `length` levels, each with the next and with two leaves beside it.
Bvh chain(std::uint32_t length) {
    const Bounds box{vec3{0}, vec3{1}};
    Bvh bvh{.root = 0, .bounds = box};
    for (std::uint32_t i = 0; i < length; ++i) bvh.nodes.push_back({{{i + 1, box}, {BVH_LEAF, box}}});
    bvh.nodes.back()[0].reference = BVH_LEAF;
    for (std::uint32_t i = 0; i + 2 < length; ++i) {
        bvh.nodes[i][1].reference = static_cast<std::uint32_t>(bvh.nodes.size());
        bvh.nodes.push_back({{{BVH_LEAF, box}, {BVH_LEAF, box}}});
    }
    return bvh;
}

std::uint32_t stack_of(const std::vector<WideNode>& nodes, std::uint32_t reference) {
    if (reference >= BVH_LEAF) return 0;
    std::uint32_t below = 0;
    for (const BvhChild& child : nodes[reference].children()) below = std::max(below, stack_of(nodes, child.reference));
    return below + nodes[reference].count - 1;
}

double summed_area(const Bvh& bvh) {
    double sum = 0;
    for (const auto& [first, second] : bvh.nodes) sum += half_area(united(first.box, second.box));
    return sum;
}

} // namespace

TEST_CASE("pairs hold each triangle once, with its vertices in order") {
    const Geometry sphere = shuffled_sphere();
    std::vector<Triangle> triangles;
    for (const uvec3& corners : sphere.triangles)
        triangles.push_back({sphere.positions[corners.x], sphere.positions[corners.y], sphere.positions[corners.z]});
    // One back to back with another, one twice, and one without an area.
    triangles.insert(triangles.end(), {{triangles[0][2], triangles[0][1], triangles[0][0]}, triangles[1], {}});

    std::vector<int> seen(triangles.size());
    for (const gpu::TrianglePair& pair : pair_triangles(triangles)) {
        for (std::uint32_t which = 0; which < triangle_count(pair); ++which) {
            REQUIRE((triangle_of(pair, which) == triangles.at(pair.triangles[which])));
            ++seen[pair.triangles[which]];
        }
    }
    for (std::size_t i = 0; i < triangles.size(); ++i) REQUIRE(seen[i] == (is_proper(triangles[i]) ? 1 : 0));
}

TEST_CASE("a triangle with normals and UVs takes at most 100 bytes, in any order") {
    Geometry sphere = GENERATE(false, true) ? shuffled_sphere() : make_sphere(1, 96);
    sphere.tangents.clear();
    REQUIRE_FALSE((sphere.normals.empty() || sphere.uvs[0].empty()));
    const CompiledMeshes meshes = compile_meshes({Group{{{std::make_shared<Geometry>(sphere)}}}}, {});
    CHECK(std::size_t{meshes.end} * GEOMETRY_BLOCK <= 100 * sphere.triangles.size());
}

TEST_CASE("a node's grid holds its boxes, at any size and distance") {
    const float size = GENERATE(0.0f, 1e-20f, 1e-3f, 1.0f, 1e17f), distance = GENERATE(0.0f, -1.0f, 3e4f, -5e17f);
    std::mt19937 random{1};
    std::uniform_real_distribution<float> share{-1, 1};
    for (int trial = 0; trial < 200; ++trial) {
        WideNode node;
        while (node.count < BVH_WIDTH) {
            Bounds box;
            for (int i = 0; i < 2; ++i) box.grow(distance + size * vec3{share(random), share(random), 0});
            node.add({0, box});
        }
        const gpu::BvhNode packed = quantise(node);
        for (std::uint32_t i = 0; i < BVH_WIDTH; ++i) {
            const Bounds stored = child_box(packed, i), both = united(stored, node.slots.at(i).box);
            REQUIRE((both.low == stored.low && both.high == stored.high));
        }
    }
}

TEST_CASE("a deep tree is widened only as far as the stack allows") {
    const Bvh bvh = chain(max_triangle_bvh_depth);
    CHECK(stack_of(widen(bvh, 1000), 0) > BVH_MESH_STACK);
    CHECK(stack_of(widen(bvh, BVH_MESH_STACK), 0) <= BVH_MESH_STACK);
}

TEST_CASE("reinsertion brings near leaves together, unless the tree would get too deep") {
    const auto leaf = [](std::uint32_t entry, float x) {
        return BvhChild{BVH_LEAF + entry, {{x, 0, 0}, {x + 1, 1, 1}}};
    };
    const std::array first{leaf(0, 0), leaf(1, 10)}, second{leaf(2, 0), leaf(3, 10)};
    const Bounds all{{0, 0, 0}, {11, 1, 1}};
    Bvh bvh{{{{{1, all}, {2, all}}}, first, second}, {}, 0, all};
    reinsert_subtrees(bvh, 3, 1);
    CHECK(summed_area(bvh) == 3 * 23);
    reinsert_subtrees(bvh, 3, 3);
    CHECK(summed_area(bvh) == 23 + 3 + 3);
}
