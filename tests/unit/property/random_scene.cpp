#include "unit/property/random_scene.h"

#include <cmath>
#include <cstring>

#include "angara/fields.h"
#include "scene/input_map.h"
#include "scene/surface_graph.h"
#include "support/scene_builder.h"

namespace angara::test {
namespace {

using namespace engine;

template <typename List>
auto& any_of(List& list, Dice& dice) {
    return list[dice.below(list.size())];
}

/// Finite and not negative.
float extreme(Dice& dice) {
    constexpr std::array values{0.0f, 1e-45f, 1e-38f, 1e-20f, 1e-9f, 1.0f, 1e6f, 9e17f, 2e18f, 1e30f, 3e38f};
    return dice.one_in(2) ? any_of(values, dice) : dice.share();
}

vec3 extremes(Dice& dice) {
    return dice.one_in(2) ? vec3{extreme(dice)} : vec3{extreme(dice), extreme(dice), extreme(dice)};
}

Geometry plain_geometry(Dice& dice) {
    Geometry geometry;
    const std::uint32_t count = 3 + dice.below(20);
    for (std::uint32_t i = 0; i < count; ++i) {
        geometry.positions.push_back(4.0f * dice.shares() - 2.0f);
        geometry.uvs[0].emplace_back(dice.shares());
    }
    for (std::uint32_t left = 1 + dice.below(30); left > 0; --left) {
        const std::uint32_t first = dice.below(count), second = 1 + dice.below(count - 2);
        geometry.triangles.push_back(uvec3{first, first + second, first + count - 1} % count);
    }
    return geometry;
}

/// It may mirror and shear.
dmat4 plain_transform(Dice& dice) {
    dmat4 transform = moved(8.0f * dice.shares() - 4.0f);
    for (int i = 0; i < 3; ++i) transform[i][i] = (dice.one_in(4) ? -0.5 : 0.5) * (1 + dice.below(4));
    if (dice.one_in(2)) transform[1].x = 0.5;
    if (dice.one_in(2)) std::swap(transform[0], transform[2]);
    return transform;
}

Geometry odd_geometry(Geometry geometry, Dice& dice) {
    const std::size_t count = geometry.positions.size();
    const float size = extreme(dice);
    switch (dice.below(8)) {
    case 0: any_of(geometry.positions, dice).y = dice.one_in(2) ? NAN : -INFINITY; break;
    case 1: any_of(geometry.positions, dice) = extremes(dice); break;
    case 2:
        for (vec3& position : geometry.positions) position *= size;
        break;
    case 3: geometry.triangles.assign(dice.one_in(2) ? 0 : 300, uvec3{0, 1, 2}); break;
    case 4:
        geometry.normals.assign(count, extremes(dice));
        geometry.tangents.assign(count, vec4{extremes(dice), -1});
        break;
    case 5: geometry.colors.assign(count, vec4{extremes(dice), size}); break;
    case 6: geometry.uvs[0].clear(); break;
    default:
        for (auto& uvs : geometry.uvs) uvs.assign(count, vec2{size, -size});
        any_of(geometry.uvs[0], dice) = {-size, 1};
    }
    return geometry;
}

std::shared_ptr<const engine::Bitmap> any_bitmap(Dice& dice) {
    const auto up_to = [&](int most) { return 1 + static_cast<int>(dice.below(most)); };
    engine::Bitmap bitmap{"bitmap", up_to(20), up_to(20), up_to(4), static_cast<SampleType>(dice.below(3))};
    const std::size_t size = sample_size(bitmap.type);
    bitmap.samples.resize(size * bitmap.width * bitmap.height * bitmap.channels);
    for (std::size_t at = 0; at < bitmap.samples.size(); at += size) {
        const float value = bitmap.type == SampleType::float32 ? extreme(dice) : 1 / (1 + dice.share());
        std::memcpy(&bitmap.samples[at], &value, size);
    }
    return std::make_shared<const engine::Bitmap>(std::move(bitmap));
}

Texture any_texture(Dice& dice) {
    return {any_bitmap(dice),
            dice.one_in(2),
            dice.one_in(2) ? 1 : 0,
            glm::mat3x2{extreme(dice)},
            static_cast<Wrap>(dice.below(3)),
            static_cast<Wrap>(dice.below(3))};
}

Medium any_medium(Dice& dice) { return {to_public(extremes(dice)), to_public(extremes(dice)), 2 * dice.share() - 1}; }

/// Makes a value the output.
int add_any_value(engine::InputMap& map, Dice& dice) {
    const int constant = map.add_constant(dice.shares());
    if (dice.one_in(3)) return constant;
    const int pattern = map.add({.op = dice.one_in(2) ? MapOp::texture : MapOp::noise, .texture = any_texture(dice)});
    return map.add(dice.one_in(2) ? MapOp::multiply : MapOp::power, {constant, pattern});
}

int add_any_surface(engine::InputMap& map, Dice& dice, int depth) {
    constexpr std::array kinds{MapOp::principled, MapOp::emission, MapOp::transparent, MapOp::mix_surface,
                               MapOp::add_surface};
    MapNode node{kinds.at(dice.below(depth == 0 ? 3 : 5))};
    if (node.op >= MapOp::mix_surface)
        node.operands = {add_any_surface(map, dice, depth - 1), add_any_surface(map, dice, depth - 1)};
    if (node.op != MapOp::add_surface && dice.one_in(2)) node.operands.push_back(add_any_value(map, dice));
    return map.add(std::move(node));
}

std::shared_ptr<const engine::InputMap> any_graph(Dice& dice, bool is_surface) {
    engine::InputMap map;
    is_surface ? add_any_surface(map, dice, 2) : add_any_value(map, dice);
    return std::make_shared<const engine::InputMap>(std::move(map));
}

void change_material(Material& material, Dice& dice) {
    // Its inputs cannot be changed while it has a surface.
    set_surface(material, dice.one_in(8) ? any_graph(dice, true) : nullptr, "a random surface");
    if (material.surface) return;
    const Input input = dice.one_in(3) ? Input::emission : any_of(material_inputs, dice).input;
    switch (dice.below(7)) {
    case 0: material.set(input, extremes(dice) * (dice.one_in(4) ? -1.0f : 1.0f)); break;
    case 1:
    case 2: material.inputs[input] = {extremes(dice), any_texture(dice), static_cast<TexelPart>(dice.below(6))}; break;
    case 3: material.inputs[input] = {.graph = any_graph(dice, false)}; break;
    case 4: material.interior = any_medium(dice); break;
    case 5:
        material.alpha_mode = static_cast<AlphaMode>(dice.below(3));
        material.inputs[Input::opacity] = {vec3{1}, any_texture(dice), TexelPart::a};
        break;
    default:
        material.double_sided = dice.one_in(2);
        material.unlit = dice.one_in(4);
        material.light_group = std::to_string(dice.below(3));
    }
}

void change_node(Node& node, Dice& dice) {
    switch (dice.below(5)) {
    case 0: node.transform = plain_transform(dice); break;
    case 1: node.transform[3] = {extremes(dice), 1}; break;
    case 2: node.transform[static_cast<int>(dice.below(3))] *= extreme(dice); break;
    case 3: node.moves = !node.moves; break;
    default: node.instances = {dmat4{1}, plain_transform(dice), dmat4{glm::dmat3{extreme(dice)}}};
    }
}

Sky any_sky(Dice& dice) {
    return {to_public(extremes(dice)),
            dice.one_in(4) ? std::nullopt : std::optional{handle_of(any_bitmap(dice))},
            {},
            to_degrees(extreme(dice)),
            dice.one_in(2) ? "" : "1"};
}

void change_anything(Scene& scene, Dice& dice) {
    const std::uint32_t choice = dice.below(12);
    if (choice < 3) {
        change_material(any_of(scene.materials, dice), dice);
    } else if (choice < 6) {
        if (Node& node = any_of(scene.nodes, dice); !node.camera) change_node(node, dice);
    } else if (choice < 9) {
        MeshPart& part = any_of(any_of(scene.meshes, dice).parts, dice);
        part.geometry = std::make_shared<const Geometry>(odd_geometry(*part.geometry, dice));
        if (dice.one_in(8)) part.material.reset();
    } else if (choice == 9) {
        Light& light = any_of(scene.lights, dice);
        light = {.type = static_cast<LightType>(dice.below(light_type_names.size())),
                 .color = to_public(extremes(dice)),
                 .radius = extreme(dice),
                 .size = to_public(vec2{extremes(dice)}),
                 .name = light.name};
        light.angle = light.outer_angle = to_degrees(std::min(extreme(dice), 3.14f));
    } else if (choice == 10) {
        scene.sky = dice.one_in(4) ? std::nullopt : std::optional{any_sky(dice)};
    } else {
        scene.fog = dice.one_in(4) ? std::nullopt : std::optional{Fog{any_medium(dice)}};
    }
}

bool has_finite_transforms(const Scene& scene) {
    const std::vector<dmat4> world = world_transforms(scene);
    const auto is_finite = [](const dmat4& m) {
        const glm::vec4 sum{glm::abs(m[0]) + glm::abs(m[1]) + glm::abs(m[2]) + glm::abs(m[3])};
        return std::isfinite(max_component(sum));
    };
    for (std::size_t i = 0; i < world.size(); ++i) {
        if (!is_finite(world[i])) return false;
        for (const dmat4& instance : scene.nodes[i].instances) {
            if (!is_finite(world[i] * instance)) return false;
        }
    }
    return true;
}

/// Returns the new place of each.
template <typename Item>
std::vector<std::uint32_t> shuffle(const std::vector<Item>& from, std::vector<Item>& to, Dice& dice) {
    std::vector<std::uint32_t> places(from.size());
    for (std::uint32_t i = 0; i < places.size(); ++i) {
        places[i] = i;
        std::swap(places[i], places[dice.below(i + 1)]);
    }
    for (std::size_t i = 0; i < places.size(); ++i) to[places[i]] = from[i];
    return places;
}

} // namespace

Scene plain_scene(Dice& dice) {
    Scene scene = scene_seen_from(dice.shares(), dice.share());
    const auto name = [](const char* kind, const auto& list) { return kind + std::to_string(list.size()); };
    for (std::uint32_t left = 1 + dice.below(4); left > 0; --left) {
        Material material{name("material", scene.materials)};
        material.set(Input::base_color, dice.shares());
        material.set(Input::emission, dice.one_in(3) ? dice.shares() : vec3{0});
        for (const Input input : {Input::roughness, Input::metallic}) material.set(input, dice.share());
        material.set(Input::opacity, dice.one_in(3) ? dice.share() / 2 : 1);
        if (material.inputs[Input::opacity].factor.x < 1) material.alpha_mode = AlphaMode::blend;
        scene.materials.push_back(material);
        scene.lights.push_back({.color = to_public(dice.shares()), .name = name("lamp", scene.lights)});
    }
    for (std::uint32_t left = 1 + dice.below(4); left > 0; --left) {
        Mesh mesh{name("mesh", scene.meshes), std::vector<MeshPart>(1 + dice.below(3))};
        for (MeshPart& part : mesh.parts)
            part = {std::make_shared<const Geometry>(plain_geometry(dice)), dice.below(scene.materials.size())};
        scene.meshes.push_back(mesh);
    }
    for (std::uint32_t left = 1 + dice.below(10); left > 0; --left) {
        Node node{name("node", scene.nodes), {}, plain_transform(dice)};
        // The first node is the camera's.
        if (const std::uint32_t parent = dice.below(scene.nodes.size()); parent > 0) node.parent = parent;
        if (scene.nodes.size() == 1 || !dice.one_in(3)) {
            node.mesh = dice.below(scene.meshes.size());
        } else if (!dice.one_in(3)) {
            node.light = dice.below(scene.lights.size());
        }
        scene.nodes.push_back(node);
    }
    return scene;
}

void make_odder(Scene& scene, Dice& dice) {
    Scene changed = scene;
    change_anything(changed, dice);
    if (has_finite_transforms(changed)) scene = std::move(changed);
}

Scene shuffled(const Scene& scene, Dice& dice) {
    Scene other = scene;
    const auto materials = shuffle(scene.materials, other.materials, dice);
    const auto meshes = shuffle(scene.meshes, other.meshes, dice), lights = shuffle(scene.lights, other.lights, dice);
    for (Mesh& mesh : other.meshes) {
        for (MeshPart& part : mesh.parts) {
            if (part.material) part.material = materials[*part.material];
            // Nor may addresses matter.
            part.geometry = std::make_shared<const Geometry>(*part.geometry);
        }
    }

    other.nodes.clear();
    std::vector<std::optional<std::uint32_t>> places(scene.nodes.size());
    while (other.nodes.size() < scene.nodes.size()) {
        const std::uint32_t index = dice.below(places.size());
        Node node = scene.nodes[index];
        if (places[index] || (node.parent && !places[*node.parent])) continue;
        places[index] = other.nodes.size();
        if (node.parent) node.parent = places[*node.parent];
        if (node.mesh) node.mesh = meshes[*node.mesh];
        if (node.light) node.light = lights[*node.light];
        other.nodes.push_back(node);
    }
    other.view = places[scene.view.value()];
    return other;
}

} // namespace angara::test
