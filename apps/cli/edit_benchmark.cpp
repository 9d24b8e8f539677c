#include "cli/edit_benchmark.h"

#include <algorithm>
#include <chrono>
#include <ctime>
#include <functional>

#include <fmt/core.h>

#include "angara/session.h"

namespace angara::cli {
namespace {

constexpr int object_count = 100'000, material_count = 10'000, edit_count = 41;

/// Changes the item of this number.
using Edit = std::function<void(int)>;

/// On a square grid.
Transform place(int number, double height = 0) {
    constexpr int side = 316;
    const int column = number % side, row = number / side;
    return Transform::translation({1.0 * column, height, 1.0 * row});
}

/// Above the grid, and far from the item's first place.
Transform other_place(int number) { return place(object_count - number, 1); }

Scene lit_scene() {
    Scene scene;
    scene.add_camera("camera", {}, Transform::look_at({158, 100, -100}, {158, 0, 158}));
    scene.add_light("lamp", {}, Transform::translation({158, 100, 158}));
    scene.add_mesh("floor", Mesh::plane(1000, 1000), {}, Transform::translation({0, -1, 0}));
    return scene;
}

/// A product shot: it is framed, stands on a shadow ground, and has a hidden object.
void stage(Scene& scene) {
    scene.set_hidden(scene.find_object("floor"), true);
    scene.set_sky(Sky::studio(Studio::product));
    scene.set_framing({.elevation = 30});
    scene.set_shadow_ground(true);
}

/// One row of the table, for edits of items that are spread over all `items`.
std::string measure(Session& session, std::string_view name, const Scene& scene, int items, const Edit& edit) {
    session.update(scene, {});
    std::vector<double> wall, processor;
    for (int i = 0; i < edit_count; ++i) {
        const auto start = std::chrono::steady_clock::now();
        const std::clock_t processor_start = std::clock();
        edit(i * (items / edit_count));
        session.update(scene, {});
        processor.push_back(1e3 * static_cast<double>(std::clock() - processor_start) / CLOCKS_PER_SEC);
        wall.push_back(std::chrono::duration<double, std::milli>{std::chrono::steady_clock::now() - start}.count());
    }
    std::ranges::sort(wall);
    std::ranges::sort(processor);
    return fmt::format("{:<44}{:8.1f}{:9.1f}{:12.1f}{:13.1f}\n", name, wall[edit_count / 2], wall.back(),
                       processor[edit_count / 2], processor.back());
}

std::string measure_instances(Session& session, const Mesh& mesh) {
    Scene scene = lit_scene();
    std::vector<Transform> places(object_count);
    for (int i = 0; i < object_count; ++i) places[i] = place(i);
    const ObjectId array = scene.add_mesh("array", mesh, {});
    scene.set_instances(array, places);
    const auto move = [&](int i) { scene.set_instance(array, i, other_place(i)); };
    const std::string row = measure(session, "Move one of 100,000 instances", scene, object_count, move);
    stage(scene);
    return row + measure(session, "  framed, on a shadow ground", scene, object_count, [&](int i) { move(i + 1); });
}

std::string measure_objects(Session& session, const Mesh& mesh) {
    Scene scene = lit_scene();
    std::vector<ObjectId> objects(object_count);
    for (int i = 0; i < object_count; ++i) {
        objects[i] = scene.add_mesh(fmt::format("object {}", i), mesh, {}, place(i));
        scene.set_moving(objects[i], true);
    }
    const auto move = [&](int i) { scene.set_transform(objects[i], other_place(i)); };
    const std::string row = measure(session, "Move one of 100,000 moving objects", scene, object_count, move);
    stage(scene);
    return row + measure(session, "  framed, on a shadow ground", scene, object_count, [&](int i) { move(i + 1); });
}

std::string measure_materials(Session& session, const Mesh& mesh) {
    Scene scene = lit_scene();
    const Material paint = Material{}.set("base_color", {0.8f, 0.1f, 0.1f}).set("roughness", 0.3f);
    std::vector<MaterialId> materials(material_count);
    for (int i = 0; i < material_count; ++i) {
        materials[i] = scene.add_material(fmt::format("paint {}", i), paint);
        scene.add_mesh(fmt::format("object {}", i), mesh, materials[i], place(i));
    }
    const auto change_to = [&](const Material& material) {
        return [&, material](int i) { scene.set_material(materials[i], material); };
    };
    const Texture texture{{1, 1, 1, std::vector{0.5f}}};
    const std::string value_row = measure(session, "Change a value in one of 10,000 materials", scene, material_count,
                                          change_to(Material{paint}.set("base_color", 0.5f)));
    return value_row + measure(session, "Give one of 10,000 materials a texture", scene, material_count,
                               change_to(Material{paint}.set_texture("base_color", texture)));
}

} // namespace

std::string measure_edits(const RendererOptions& options) {
    Session session{{options}};
    // So that starting them is not counted.
    session.wait_for_devices();
    const Mesh box = Mesh::box({0.5f, 0.5f, 0.5f});
    std::string table =
        fmt::format("{:<44}{:>8}{:>9}{:>12}{:>13}\n", "Milliseconds", "median", "longest", "CPU median", "CPU longest");
    for (const auto rows : {measure_instances, measure_objects, measure_materials}) table += rows(session, box);
    return table;
}

} // namespace angara::cli
