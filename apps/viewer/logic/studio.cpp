#include "viewer/logic/studio.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include <glm/trigonometric.hpp>

#include "viewer/logic/arranging.h"

namespace angara::viewer {
namespace {

/// Where the subject stands.
struct Stage {
    explicit Stage(const Document& document)
        : box(document.box_of(std::nullopt)), centre(0.5 * (box.front() + box.back())),
          radius(0.5 * glm::distance(box.front(), box.back())), axes(document.camera_viewpoint().level_axes()) {
        if (!(radius > 0)) radius = 1;
    }

    /// Under the middle, and clear of a flat underside.
    dvec3 foot() const { return {centre.x, box.front().y - 2e-4 * radius, centre.z}; }

    /// On the floor, where something that reaches this far to its left stands free.
    dvec3 beside(double reach) const {
        return foot() + axes[0] * (reach_of(box.back() - box.front()) + 0.1 * radius + reach);
    }

    /// From the middle of a box of this size to its right end.
    double reach_of(const dvec3& size) const { return 0.5 * glm::dot(size, glm::abs(axes[0])); }

    /// Turns +Z towards the camera.
    Transform facing_camera(const dvec3& position) const {
        dmat4 transform{axes};
        transform[3] = {position, 1};
        return from_glm(transform);
    }

    Corners box;
    dvec3 centre;
    double radius;
    glm::dmat3 axes;
};

struct Role {
    const char* name;
    /// Degrees to the right of the camera, and above the horizon.
    double azimuth, elevation;
    /// At the subject. Pi would make a white surface white.
    float irradiance;
};

constexpr std::array<Role, 3> roles{
    {{"Key light", -45, 35, 2.4f}, {"Fill light", 55, 15, 0.7f}, {"Rim light", 140, 40, 1.6f}}};
/// In radii of the subject.
constexpr float lamp_distance = 3, soft_box_side = 2;

Light lamp_for(LightType type, float irradiance, float radius) {
    const float distance = lamp_distance * radius, side = soft_box_side * radius;
    Light lamp{.type = type, .intensity = irradiance * distance * distance};
    switch (type) {
    case LightType::rectangle:
        lamp.size = {side, side};
        lamp.intensity /= side * side;
        break;
    case LightType::disc:
    case LightType::sphere:
        lamp.radius = side / 2;
        lamp.intensity /= std::numbers::pi_v<float> * side * side / 4;
        break;
    case LightType::spot:
        lamp.inner_angle = 15;
        lamp.outer_angle = 25;
        break;
    case LightType::sun:
        lamp.intensity = irradiance;
        lamp.angle = 2;
        break;
    case LightType::point: break;
    }
    return lamp;
}

void turn_down_studio(Scene& scene) {
    std::optional<Sky> sky = scene.sky();
    if (!sky || !sky->which_studio() || sky->color != Sky::studio(*sky->which_studio()).color) return;
    sky->color = from_glm(0.25f * to_glm(sky->color));
    scene.set_sky(sky);
}

ObjectId set_up_lamp(Scene& scene, const Stage& stage, LightType type, std::size_t number) {
    const Role& role = roles.at(number % roles.size());
    // Each further round of three stands on the other side.
    const double side = number / roles.size() % 2 == 0 ? 1 : -1;
    const double around = glm::radians(side * role.azimuth), up = glm::radians(role.elevation);
    const dvec3 direction{std::cos(up) * std::sin(around), std::sin(up), std::cos(up) * std::cos(around)};
    const dvec3 position = stage.centre + stage.axes * direction * (lamp_distance * stage.radius);
    if (number == 0) turn_down_studio(scene);
    return scene.add_light(free_object_name(scene, role.name),
                           lamp_for(type, role.irradiance, static_cast<float>(stage.radius)),
                           Transform::look_at(from_glm(position), from_glm(stage.centre)));
}

/// Counts the roles round after round, and finds the first that no lamp has by its name.
std::size_t next_lamp_number(const Document& document) {
    std::array<std::size_t, roles.size()> taken{};
    for (const ObjectId lamp : document.catalogue().lamps) {
        const auto* role = std::ranges::find(roles, without_number(document.catalogue()[lamp].label), &Role::name);
        if (role != roles.end()) ++taken.at(role - roles.begin());
    }
    const auto* rarest = std::ranges::min_element(taken);
    return *rarest * roles.size() + static_cast<std::size_t>(rarest - taken.begin());
}

/// From +Y towards +Z. Reading a saved scene gives normals unit length again, which must not change a bit of this one.
Vec3 exact_normal(float radians) {
    for (;; radians += 1e-6f) {
        const vec3 normal{0, std::cos(radians), std::sin(radians)};
        if (glm::normalize(normal) == normal) return from_glm(normal);
    }
}

/// A floor that curves up into a wall at -Z, for a subject of radius 1 at the origin.
Mesh sweep() {
    constexpr float half_width = 12, front = 8, wall = -3.5f, height = 8, rounding = 2;
    constexpr int segments = 16;
    MeshData data;
    const auto add_row = [&](float y, float z, const Vec3& normal) {
        const auto first = static_cast<std::uint32_t>(data.positions.size());
        for (const float u : {0.0f, 1.0f}) {
            data.positions.push_back({(2 * u - 1) * half_width, y, z});
            data.normals.push_back(normal);
            data.uvs.push_back({u, (z - wall + height - y) / (front - wall + height)});
        }
        if (first == 0) return;
        data.triangles.push_back({first - 2, first - 1, first + 1});
        data.triangles.push_back({first - 2, first + 1, first});
    };
    add_row(0, front, {0, 1, 0});
    for (int i = 0; i <= segments; ++i) {
        const float angle = std::numbers::pi_v<float> / 2 * static_cast<float>(i) / segments;
        const Vec3 normal = i < segments ? exact_normal(angle) : Vec3{0, 0, 1};
        add_row(rounding * (1 - normal.y), wall + rounding * (1 - normal.z), normal);
    }
    add_row(height, wall, {0, 0, 1});
    return Mesh{data};
}

ObjectId set_up_shape(Scene& scene, const Stage& stage, Shape shape) {
    const auto size = static_cast<float>(stage.radius);
    const auto add = [&](const char* kind, const Mesh& mesh, const Transform& transform) {
        const std::string name = free_object_name(scene, kind);
        const Material paper = Material{}.set("base_color", 0.8f).set("roughness", 0.7f);
        return scene.add_mesh(name, mesh, scene.add_material(free_material_name(scene, name), paper), transform);
    };
    const auto standing = [&](double half_width, double half_height) {
        return stage.facing_camera(stage.beside(half_width) + dvec3{0, half_height, 0});
    };
    if (shape == Shape::backdrop || shape == Shape::floor) scene.set_shadow_ground(false);
    switch (shape) {
    case Shape::backdrop:
        return add("Backdrop", sweep(), stage.facing_camera(stage.foot()) * Transform::scale(size, size, size));
    case Shape::floor: return add("Floor", Mesh::plane(40 * size, 40 * size), stage.facing_camera(stage.foot()));
    case Shape::box: return add("Box", Mesh::box(grey(size)), standing(size / 2, size / 2));
    case Shape::sphere: return add("Sphere", Mesh::sphere(size / 2), standing(size / 2, size / 2));
    case Shape::card: break;
    }
    // Upright, with its front to the subject.
    return add("Card", Mesh::plane(2 * size, 2 * size), standing(size, size) * Transform::rotation({0, 0, 1}, 90));
}

} // namespace

void add_lamp(Document& document, LightType type) {
    document.restructure("Add a lamp", [&](Scene& scene) {
        document.selection = Selection{set_up_lamp(scene, Stage{document}, type, next_lamp_number(document))};
    });
}

void add_three_point_lighting(Document& document) {
    document.restructure("Add three lamps", [&](Scene& scene) {
        const Stage stage{document};
        const ObjectId key = set_up_lamp(scene, stage, LightType::rectangle, 0);
        for (const std::size_t number : {1, 2}) set_up_lamp(scene, stage, LightType::rectangle, number);
        document.selection = Selection{key};
    });
}

void add_camera(Document& document) {
    const Viewpoint view = document.viewpoint();
    Camera lens = document.is_outside() ? view.camera : document.scene().camera(document.view()).value();
    lens.name.clear();
    lens.aspect.reset();
    document.restructure("Add a camera", [&](Scene& scene) {
        document.selection =
            Selection{scene.add_camera(free_object_name(scene, "Camera"), lens, from_glm(view.pose()))};
    });
}

void add_shape(Document& document, Shape shape) {
    document.restructure("Add a shape", [&](Scene& scene) {
        document.selection = Selection{set_up_shape(scene, Stage{document}, shape)};
    });
}

void place_model(Document& document, const std::string& name, const Scene& model) {
    const Box box = model.bounds().value_or(Box{});
    const dvec3 low = to_glm(box.low), high = to_glm(box.high), middle = 0.5 * (low + high);
    const Stage stage{document};
    dvec3 position = stage.beside(stage.reach_of(high - low)) - dvec3{middle.x, 0, middle.z};
    position.y = stage.box.front().y - low.y;
    document.restructure("Place " + name, [&](Scene& scene) {
        document.selection = Selection{
            scene.add_scene(free_object_name(scene, name), model, Transform::translation(from_glm(position)))};
    });
}

} // namespace angara::viewer
