// Builds a scene, renders it, edits it, and renders it again.
// Usage: still_life [HEIGHT [SAMPLES]]. It writes before.png and after.png, each with a picture of its depth.

#include <angara/angara.h>

#include <cstdlib>
#include <iostream>

using angara::Material, angara::Mesh, angara::Transform;

namespace {

Material chequered() {
    const std::array<std::uint8_t, 4> greys{200, 90, 90, 200};
    return Material{}.set_texture(
        "base_color", {.bitmap = {2, 2, 1, greys}, .uv_scale = {40, 40}, .filter = angara::TextureFilter::nearest});
}

Mesh pyramid() {
    return Mesh{{.positions = {{-0.5f, 0, 0.5f}, {0.5f, 0, 0.5f}, {0.5f, 0, -0.5f}, {-0.5f, 0, -0.5f}, {0, 1.2f, 0}},
                 .triangles = {{0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}}}};
}

/// `angara::Scene::load("model.glb")` gives a scene too, which can be edited in the same way.
angara::Scene still_life() {
    angara::Scene scene;
    const auto tiles = scene.add_material("tiles", chequered());
    const auto paint = scene.add_material("paint", Material{}.set("base_color", {0.7f, 0.05f, 0.03f}));
    const auto gold = scene.add_material(
        "gold", Material{}.set("base_color", {1, 0.76f, 0.34f}).set("metallic", 1).set("roughness", 0.2f));

    scene.add_mesh("floor", Mesh::plane(40, 40), tiles);
    scene.add_mesh("ball", Mesh::sphere(0.5f), gold, Transform::translation({-0.7, 0.5, 0}));
    scene.add_mesh("pyramid", pyramid(), paint,
                   Transform::translation({0.7, 0, 0}) * Transform::rotation({0, 1, 0}, 30));
    scene.add_light("sun", {.type = angara::LightType::sun, .intensity = 2}, Transform::look_at({-3, 4, 3}, {0, 0, 0}));
    scene.set_sky(angara::Sky{.color = {0.25f, 0.3f, 0.4f}});
    scene.add_camera("camera", {.fov = 30}, Transform::look_at({0, 2, 4.5}, {0, 0.55, 0}));
    return scene;
}

void render(angara::Renderer& renderer, const angara::Scene& scene, const angara::RenderSettings& settings,
            const char* file) {
    const auto image = renderer.render(scene, settings, [](const angara::Progress& progress) {
        std::cout << progress.done << " of " << progress.total << " paths\r" << std::flush;
        return true; // false cancels, and there is then no image
    });
    if (!image) return;
    image->save(file);
    const std::size_t centre = settings.height / 2 * settings.width + settings.width / 2;
    std::cout << '\n' << file << ": the centre is " << image->channel("Z")[centre] << " m away\n";
}

} // namespace

int main(int argc, char** argv) {
    const int height = argc > 1 ? std::atoi(argv[1]) : 360, samples = argc > 2 ? std::atoi(argv[2]) : 64;
    try {
        // First, so that the devices start while the scene is made.
        angara::Renderer renderer;
        const angara::RenderSettings settings{
            .width = height / 2 * 3, .height = height, .samples = samples, .aovs = {"depth"}};

        angara::Scene scene = still_life();
        render(renderer, scene, settings, "before.png");

        const angara::MaterialId paint = scene.find_material("paint");
        scene.set_material(paint, scene.material(paint).set("base_color", {0.03f, 0.15f, 0.7f}));
        scene.set_transform(scene.find_object("ball"), Transform::translation({0, 0.5, 1}));
        render(renderer, scene, settings, "after.png");
    } catch (const angara::Error& error) {
        std::cerr << error.what() << '\n';
        return static_cast<int>(error.kind());
    }
}
