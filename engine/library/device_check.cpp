// Small scenes whose answers follow from physics. Between them they run traversal, plain and full shading, clear glass,
// a texture and an AOV.

#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "angara/devices.h"
#include "angara/error.h"

namespace angara {
namespace {

using std::numbers::pi;

Material matte(float albedo) { return Material{}.set("base_color", albedo).set("specular", 0); }

void add(Scene& scene, const Mesh& mesh, const Material& material, const Transform& transform = {}) {
    scene.add_mesh("", mesh, scene.add_material("", material), transform);
}

/// It sees only what lies right below it.
Scene camera_looking_down(double height) {
    Scene scene;
    scene.add_camera("", {.fov = 1}, Transform::look_at({0, height, 0}, {0, 0, 0}, {0, 0, -1}));
    return scene;
}

Scene floor_of(const Material& material) {
    Scene scene = camera_looking_down(0.5);
    add(scene, Mesh::plane(20, 20), material);
    return scene;
}

Scene inside_cube_of(const Material& material) {
    Scene scene;
    scene.add_camera("", {.projection = Projection::equirectangular}, Transform::translation({0.1, 0.2, 0.3}));
    add(scene, Mesh::box({2, 2, 2}), material);
    return scene;
}

Scene floor_under_emitter() {
    Scene scene = floor_of(matte(1));
    add(scene, Mesh::plane(2, 2), matte(0).set("emission", 1),
        Transform::translation({0, 1, 0}) * Transform::rotation({1, 0, 0}, 180));
    return scene;
}

Scene closed_cube() {
    Scene scene = inside_cube_of(matte(0));
    scene.set_sky(Sky{.color = {1000, 1000, 1000}});
    return scene;
}

Scene glowing_room() { return inside_cube_of(matte(0.5f).set("emission", 1).set_flag(MaterialFlag::double_sided)); }

Scene white_metal() {
    Scene scene = floor_of(Material{}.set("base_color", 1).set("metallic", 1).set("roughness", 0.6f));
    scene.set_sky(Sky{});
    return scene;
}

Scene textured_floor_in_sunlight() {
    const std::array<std::uint8_t, 4> texels{128, 128, 128, 128};
    Scene scene = floor_of(matte(1).set_texture("base_color", {.bitmap = Bitmap{2, 2, 1, texels}}));
    scene.add_light("", {.type = LightType::sun, .intensity = std::numbers::pi_v<float>},
                    Transform::rotation({1, 0, 0}, -30));
    return scene;
}

Scene floor_under_sphere() {
    Scene scene = floor_of(matte(1));
    scene.add_light("", {.type = LightType::sphere, .intensity = 1, .radius = 1}, Transform::translation({0, 2, 0}));
    return scene;
}

Scene absorbing_slab() {
    Material glass = Material{}.set("base_color", 1).set("transmission", 1).set("roughness", 0).set("ior", 1.5f);
    Scene scene = camera_looking_down(2);
    add(scene, Mesh::box({20, 1, 20}), glass.set_interior(Medium{.absorption = {1, 1, 1}}));
    scene.set_sky(Sky{});
    return scene;
}

struct Question {
    const char* name;
    Scene (*scene)();
    /// The mean of the red channel, or of the depth.
    double expected;
    bool is_depth = false;
};

std::vector<Question> questions() {
    const double reflectance = 0.04, transmittance = std::exp(-1.0);
    return {
        // The form factor of a square that is twice as wide as it is far.
        {"emitter-form-factor", floor_under_emitter, 4 / pi * std::atan(std::sqrt(0.5)) * std::sqrt(0.5)},
        {"closed-cube", closed_cube, 0},
        // Emission / (1 - albedo).
        {"glowing-room", glowing_room, 2},
        {"white-furnace", white_metal, 1},
        // The sRGB value 128, times the cosine of 60 degrees.
        {"sunlit-texture", textured_floor_in_sunlight, 0.21586 * 0.5},
        // (Radius / distance) squared.
        {"sphere-lamp", floor_under_sphere, 0.25},
        // The first reflection, and all that enters and leaves again by either face.
        {"absorbing-glass", absorbing_slab,
         reflectance + std::pow(1 - reflectance, 2) * transmittance / (1 - reflectance * transmittance)},
        {"depth", white_metal, 0.5, true},
    };
}

KnownAnswer ask(Renderer& renderer, const Question& question) {
    // With this many samples, the noise of each mean is below a tenth of its tolerance.
    RenderSettings settings{.width = 32, .height = 32, .samples = 256, .max_bounces = 64};
    if (question.is_depth) settings.aovs = {"depth"};
    KnownAnswer answer{.name = question.name, .expected = question.expected, .tolerance = 0.01 * question.expected};
    if (const std::optional<Image> image = renderer.render(question.scene(), settings)) {
        const std::span<const float> values = image->channel(question.is_depth ? "Z" : "R");
        answer.measured = std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
        answer.passed = std::abs(answer.measured - answer.expected) <= answer.tolerance;
    }
    return answer;
}

} // namespace

DeviceCheck check_device(const DeviceDescription& device, RendererOptions options) {
    options.devices = std::to_string(device.index);
    DeviceCheck check{.passed = true};
    try {
        Renderer renderer{options};
        for (const Question& question : questions()) {
            if (!check.answers.emplace_back(ask(renderer, question)).passed) check.passed = false;
        }
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::device) throw;
        check.error = error.what();
        check.passed = false;
    }
    return check;
}

} // namespace angara
