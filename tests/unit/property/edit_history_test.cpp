// A controller that has followed any edits gives what a new one gives.

#include <algorithm>
#include <cmath>
#include <set>

#include <catch2/catch.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "controller/compiled_scene.h"
#include "controller/meshes.h"
#include "controller/paged_arena.h"
#include "controller/scene_controller.h"
#include "controller/wide_bvh.h"
#include "scene/input_map.h"
#include "scene/shapes.h"
#include "support/scene_builder.h"
#include "support/segment_bytes.h"
#include "unit/property/random_scene.h"

namespace angara::engine {

using namespace angara::test;

namespace {

/// On a small lattice and face up or down, so that faces often lie back to back.
dmat4 lattice_place(Dice& dice) {
    const dmat4 place = moved({dice.below(6), dice.below(2), dice.below(6)});
    return glm::scale(place, dice.one_in(2) ? dvec3{1} : dvec3{1, -1, -1});
}

Material varied_material(Dice& dice, std::uint32_t kind) {
    Material material{std::to_string(kind)};
    const auto bitmap = std::make_shared<const Bitmap>(Bitmap{"", 1, 1, 1, SampleType::uint8, {std::byte{200}}});
    if (kind == 0) material.alpha_mode = AlphaMode::mask;
    if (kind <= 1) material.inputs[Input::opacity] = material.inputs[Input::emission] = {vec3{1}, Texture{bitmap}};
    if (kind == 1) material.double_sided = true;
    if (kind == 2) material.inputs[Input::roughness].graph = std::make_shared<const InputMap>(InputMap{{{MapOp::uv}}});
    if (kind == 3) {
        material.interior = Medium{to_public(dice.shares())};
        material.set(Input::transmission, 1);
        material.set(Input::roughness, 0);
    }
    return material;
}

/// Arrays of instances and moving objects, some in groups, on a floor and with a lamp.
Scene yard(Dice& dice) {
    Scene scene = scene_seen_from({3, 0, 3});
    add_object(scene, "floor", make_plane(vec2{20}), varied_material(dice, dice.below(2)));
    if (dice.one_in(3)) scene.nodes.back().mesh.reset();
    if (dice.one_in(2)) scene.fog = Fog{{to_public(dice.shares())}};
    scene.lights.emplace_back();
    scene.nodes.push_back({.name = "lamp", .light = 0});
    for (int i = 0; i < 6; ++i) {
        const std::uint32_t kind = dice.below(5);
        const std::uint32_t mesh = add_object(scene, "array", kind < 2 ? make_plane(vec2{1}) : make_box(vec3{1}, 0),
                                              varied_material(dice, kind));
        const auto array = static_cast<std::uint32_t>(scene.nodes.size() - 1);
        for (int k = 0; k < 12; ++k) {
            scene.nodes[array].instances.push_back(lattice_place(dice));
            const auto last = static_cast<std::uint32_t>(scene.nodes.size() - 1);
            scene.nodes.push_back({.parent = last != array && dice.one_in(4) ? std::optional{last} : std::nullopt,
                                   .transform = lattice_place(dice),
                                   .mesh = mesh,
                                   .moves = true,
                                   .visibility = {.camera = k != 3, .glossy = k != 7 || kind == 0}});
        }
    }
    return scene;
}

/// Mostly of the kinds that the controller follows.
void edit(Scene& scene, Dice& dice) {
    Node& node = scene.nodes[dice.below(scene.nodes.size())];
    Material& material = scene.materials[dice.below(scene.materials.size())];
    switch (dice.below(10)) {
    case 0: material.inputs[material_inputs.at(dice.below(material_inputs.size())).input].factor = dice.shares(); break;
    case 1:
        for (auto& [input, source] : material.inputs) source.factor *= dice.one_in(8) ? -0.0f : dice.share();
        if (material.interior) material.interior->absorption = to_public(dice.shares());
        break;
    case 2:
        if (!scene.lights.empty()) set_emission(scene.lights[0], dice.shares());
        break;
    case 3:
    case 4:
        for (Node& each : scene.nodes) {
            if (!each.instances.empty() && dice.one_in(3))
                each.instances[dice.below(each.instances.size())] = lattice_place(dice);
        }
        break;
    case 5: node.transform = glm::rotate(moved(40.0f * dice.shares()), 1.0 * dice.share(), {1, 2, 3}); break;
    default: node.transform = lattice_place(dice);
    }
}

std::vector<std::string> canonical_bytes(const CompiledScene& scene) {
    std::vector<std::string> parts{{reinterpret_cast<const char*>(&scene.layout), sizeof scene.layout},
                                   fmt::format("{} {} {} {} {} {} {} {}", static_cast<int>(scene.graphs.level),
                                               scene.needs_full_shading, scene.brightest, scene.peak, scene.dimmest,
                                               scene.has_clear_glass, scene.has_holdout, scene.light_groups.size())};
    for (const Segments& segments : scene.canonical_buffers()) {
        for (const Segment& segment : segments) {
            parts.push_back(std::to_string(segment.offset));
            if (segment.size() > 0) parts.push_back(test::segment_bytes(segment));
        }
    }
    for (const auto* identities : {&scene.objects, &scene.meshes, &scene.materials, &scene.groups}) {
        for (const Identity& identity : *identities) parts.push_back(identity.name + std::to_string(identity.id));
    }
    return parts;
}

/// The top level's tree as kernels walk it.
struct Tree {
    explicit Tree(const CompiledScene& scene) {
        const std::uint64_t start = scene.canonical_buffers()[0].back().offset;
        Segments pages = scene.buffers[0];
        std::erase_if(pages, [&](const Segment& segment) { return segment.offset < start; });
        whole = PagedArena{pages}.joined();

        objects = PagedArena{scene.buffers.at(static_cast<std::size_t>(SceneBuffer::objects))}.joined();
        instances = objects.arena->at<gpu::Instance>(scene.layout.geometry.instances);
        geometry = &scene.buffers.at(static_cast<std::size_t>(SceneBuffer::geometry));
        walk(scene.layout.geometry.root, 0);
    }

    /// Returns the box around the instances' vertices.
    Bounds walk(std::uint32_t reference, int pushed) {
        is_sound = is_sound && pushed <= BVH_TOP_STACK;
        if (reference >= BVH_LEAF || block_offset(reference) < whole.offset) {
            leaves.insert(reference);
            if (reference < BVH_INSTANCE || reference == BVH_NOTHING) return {};
            const gpu::Instance& instance = instances[reference - BVH_INSTANCE];
            return placed_corners(instance, instance.root);
        }
        const auto& node = block<gpu::BvhNode>(reference);
        const auto count = static_cast<int>(BVH_WIDTH - std::ranges::count(node.children, BVH_NOTHING));
        Bounds all;
        for (int i = 0; i < count; ++i) {
            const Bounds below = walk(node.children[i], pushed + count - 1), box = child_box(node, i);
            const Bounds both = united(box, below);
            is_sound = is_sound && both.low == box.low && both.high == box.high;
            all.grow(below);
        }
        return all;
    }

    Bounds placed_corners(const gpu::Instance& instance, std::uint32_t reference) const {
        Bounds box;
        if (reference < BVH_LEAF) {
            for (const std::uint32_t child : block<gpu::BvhNode>(reference).children)
                box.grow(placed_corners(instance, child));
        } else if (reference != BVH_NOTHING) {
            for (std::size_t k = 0; k < 4; ++k) {
                const dvec3 corner = corner_of(block<gpu::TrianglePair>(reference - BVH_LEAF), k);
                const auto placed = [&](const gpu::float4& row) { return glm::dot(dvec3{xyz(row)}, corner) + row.w; };
                box.grow(
                    vec3{placed(instance.to_world[0]), placed(instance.to_world[1]), placed(instance.to_world[2])});
            }
        }
        return box;
    }

    template <typename T>
    const T& block(std::uint32_t index) const {
        const Segment& segment =
            *std::prev(std::ranges::upper_bound(*geometry, block_offset(index), {}, &Segment::offset));
        return *segment.arena->at<T>(static_cast<std::uint32_t>(block_offset(index) - segment.offset));
    }

    const Segments* geometry = nullptr;
    const gpu::Instance* instances = nullptr;
    Segment whole, objects;
    std::multiset<std::uint32_t> leaves;
    bool is_sound = true;
};

/// Returns whether the tree has another shape than a new controller's.
bool check_against_new_controller(SceneController& controller, const Scene& scene) {
    const auto followed = controller.compile(scene), fresh = SceneController{}.compile(scene);
    const std::vector<std::string> actual = canonical_bytes(*followed), expected = canonical_bytes(*fresh);
    const auto first_difference = std::ranges::mismatch(actual, expected).in1 - actual.begin();
    REQUIRE(first_difference == std::ssize(expected));
    const Tree tree{*followed}, fresh_tree{*fresh};
    REQUIRE(tree.is_sound);
    REQUIRE((tree.leaves == fresh_tree.leaves));
    return !has_same_bytes(tree.whole, fresh_tree.whole);
}

} // namespace

TEST_CASE("a compiled scene does not depend on the edits that led to it") {
    int reshaped = 0;
    for (std::uint32_t seed = 0; seed < 20; ++seed) {
        Dice dice{seed};
        Scene scene = yard(dice);
        SceneController controller;
        for (int step = 0; step < 50; ++step) {
            CAPTURE(seed, step);
            if (check_against_new_controller(controller, scene)) ++reshaped;
            edit(scene, dice);
        }
    }
    // Or else the edits were not followed, and nothing was tested.
    CHECK(reshaped > 300);
}

TEST_CASE("the top level stays a sound tree through odd edits of moving objects") {
    const std::uint32_t seed = GENERATE(range(0U, 40U));
    Dice dice{seed};
    Scene scene = plain_scene(dice);
    for (Node& node : scene.nodes) node.moves = !dice.one_in(8);
    SceneController controller;
    for (int step = 0; step < 30; ++step) {
        CAPTURE(seed, step);
        check_against_new_controller(controller, scene);
        make_odder(scene, dice);
    }
}

TEST_CASE("moving one of many instances uploads a small part of them") {
    Scene scene = scene_seen_from({0, 0, 9});
    add_object(scene, "box", make_box(vec3{1}, 0), {});
    for (int i = 0; i < 40000; ++i) scene.nodes[1].instances.push_back(moved({i % 200, i / 200, 0}));
    SceneController controller;
    const auto before = controller.compile(scene);
    scene.nodes[1].instances[777] = moved({150, 120, 3});
    const auto after = controller.compile(scene);
    const auto pages = [](const CompiledScene& compiled) {
        Segments all;
        for (const Segments& buffer : compiled.buffers) all.insert(all.end(), buffer.begin(), buffer.end());
        return all;
    };
    const Segments held = pages(*before), wanted = pages(*after);
    const auto is_new = [&](const Segment& segment) { return std::ranges::count(held, segment) == 0; };
    CHECK(std::ranges::count_if(wanted, is_new) < std::ssize(wanted) / 4);
    CHECK(check_against_new_controller(controller, scene));
}

TEST_CASE("instances that gather in one place do not outgrow traversal's stack") {
    Scene scene = scene_seen_from({0, 0, 9});
    add_object(scene, "box", make_box(vec3{1}, 0), {});
    for (int i = 0; i < 4000; ++i) scene.nodes[1].instances.push_back(moved({i % 60, i / 60, 0}));
    SceneController controller;
    controller.compile(scene);
    for (int i = 0; i < 400; ++i) scene.nodes[1].instances[i] = moved({100 + 0.01 * i, 0, 0});
    CHECK(check_against_new_controller(controller, scene));
}

TEST_CASE("an edit that is not valid is refused, and the next one is followed") {
    Dice dice{1};
    const Scene valid = yard(dice);
    Scene scene = valid;
    SceneController controller;
    controller.compile(scene);
    SECTION("a transform") { scene.nodes.back().transform[3].x = NAN; }
    SECTION("an instance") { scene.nodes[3].instances.at(0)[3].x = 1e300; }
    SECTION("a material") { scene.materials[1].set(Input::base_color, NAN); }
    SECTION("a lamp") { scene.lights[0].radius = -1; }
    CHECK_THROWS_AS(controller.compile(scene), Error);
    CHECK_THROWS_AS(controller.compile(scene), Error);
    check_against_new_controller(controller, valid);
}

TEST_CASE("objects are sorted by their paths, whatever their names") {
    const std::array names{"", "a", "a b", "a!", "a#", "a/", "a0", "a[0]", "a\\", "\xc3\xa4"};
    const std::uint32_t seed = GENERATE(range(0U, 30U));
    Dice dice{seed};
    Scene scene = scene_seen_from({0, 0, 9});
    add_object(scene, "a", make_plane(vec2{1}), {});
    std::size_t count = 1;
    for (int i = 0; i < 40; ++i) {
        Node node{.name = names.at(dice.below(names.size())), .mesh = 0};
        if (!dice.one_in(3)) node.parent = dice.below(std::min<std::size_t>(scene.nodes.size(), 8));
        if (dice.one_in(3)) node.instances.assign(dice.below(130), dmat4{1});
        count += std::max<std::size_t>(node.instances.size(), 1);
        scene.nodes.push_back(node);
    }
    const std::vector<Identity> objects = SceneController{}.compile(scene)->objects;
    CHECK(objects.size() == count);
    CHECK(std::ranges::adjacent_find(objects, std::greater_equal{}, &Identity::name) == objects.end());
}

} // namespace angara::engine
