#include "arrangement/arranger.h"

#include <glm/ext/matrix_transform.hpp>
#include <tbb/parallel_for.h>

#include "arrangement/materials.h"
#include "arrangement/model.h"
#include "arrangement/random_light.h"
#include "arrangement/room.h"
#include "arrangement/viewpoint.h"
#include "base/error.h"
#include "scene/editing.h"
#include "scene/shapes.h"

namespace angara::engine::arrangement {
namespace {

/// The first few layouts count only if they hold as many objects as the options ask for.
constexpr int most_layouts = 40, demanding_layouts = 6;

/// The objects of an arrangement. The lists are in step.
struct Cast {
    std::vector<ArrangedObject> objects;
    std::vector<Model> models;
    std::vector<Item> items;
};

struct Setting {
    Layout layout;
    std::vector<Panel> room;
    Obstacles walls;
    Pinhole camera;
};

/// Fisher and Yates, for as long as it takes: none repeats before all have been drawn.
std::vector<std::size_t> draw_some(std::vector<std::size_t> from, std::size_t count, Rng rng) {
    std::vector<std::size_t> drawn;
    for (std::size_t i = 0; i < count && !from.empty(); ++i) {
        const std::size_t place = i % from.size();
        std::swap(from[place], from[place + rng.below(from.size() - place)]);
        drawn.push_back(from[place]);
    }
    return drawn;
}

/// A window that slides over the models, which the seed has shuffled.
std::vector<std::size_t> pool_of(const std::vector<std::size_t>& models, const ArrangementOptions& options,
                                 std::uint64_t layout) {
    const auto size = static_cast<std::size_t>(options.pool);
    if (size == 0 || size >= models.size()) return models;
    std::vector<std::size_t> pool = draw_some(models, models.size(), Rng{options.seed}.stream("pool"));
    std::rotate(pool.begin(), pool.begin() + static_cast<std::ptrdiff_t>(layout % pool.size()), pool.end());
    pool.resize(size);
    return pool;
}

Cast draw_cast(const Catalogue& catalogue, const ArrangementOptions& options, std::uint64_t layout, Rng rng) {
    Cast cast;
    for (const bool are_distractors : {false, true}) {
        const CountRange& counts = are_distractors ? options.distractor_count : options.object_count;
        const std::vector<std::size_t> pool =
            pool_of(are_distractors ? catalogue.distractors() : catalogue.subjects(), options, layout);
        const int count = rng.between(counts.low, counts.high);
        for (const std::size_t index : draw_some(pool, count, rng.stream("models")))
            cast.objects.push_back({index, 0, catalogue.models()[index].scale, are_distractors});
    }
    // Each is fetched once, since one that the cache cannot hold would be read for each of its copies.
    std::map<std::size_t, Model> fetched;
    std::vector<std::size_t> distinct;
    for (const ArrangedObject& object : cast.objects) {
        if (fetched.try_emplace(object.model.value()).second) distinct.push_back(object.model.value());
    }
    tbb::parallel_for(std::size_t{0}, distinct.size(),
                      [&](std::size_t i) { fetched.at(distinct[i]) = catalogue.model(distinct[i]); });
    for (const ArrangedObject& object : cast.objects) cast.models.push_back(fetched.at(object.model.value()));

    for (int left = rng.between(options.shape_count.low, options.shape_count.high); left > 0; --left) {
        const Model& shape = cast.models.emplace_back(catalogue.shape(rng));
        cast.objects.push_back({{}, 0, catalogue.typical_size() * rng.uniform(0.4, 1.1) / shape.body->size(), true});
    }
    for (std::size_t i = 0; i < cast.objects.size(); ++i) {
        ArrangedObject& object = cast.objects[i];
        object.scale *= rng.uniform(options.object_scale);
        cast.items.push_back({cast.models[i].body, object.scale * cast.models[i].body->size(), object.is_distractor});
    }
    return cast;
}

const Obstacles& obstacles_in(const Setting& setting, const Catalogue& catalogue) {
    return catalogue.backdrop() != nullptr ? catalogue.backdrop()->obstacles() : setting.walls;
}

/// Lays the objects out anew until they fit and a camera sees them.
Setting find_setting(const Cast& cast, const Catalogue& catalogue, const ArrangementOptions& options, const Rng& rng) {
    bool has_fitted = false;
    for (int attempt = 0; attempt < most_layouts; ++attempt) {
        Setting setting{lay_out(cast.items, options, catalogue.backdrop(), rng.stream("layout", attempt))};
        const std::size_t least = attempt < demanding_layouts ? options.object_count.low : 1;
        if (setting.layout.subject_count() < least) continue;
        has_fitted = true;
        if (catalogue.backdrop() == nullptr) {
            setting.room = random_room(setting.layout, options, rng.stream("room", attempt));
            setting.walls = obstacles_of(setting.room);
        }
        const std::optional<Pinhole> camera =
            find_viewpoint(setting.layout, obstacles_in(setting, catalogue), options, rng.stream("camera", attempt));
        if (!camera) continue;
        setting.camera = *camera;
        return setting;
    }
    if (has_fitted) {
        fail(ErrorKind::input,
             "no camera has room and sees the objects; allow other distances, elevations or azimuths");
    }
    fail(ErrorKind::input,
         "the {0} has no room for objects that are about {1:.3g} m long; choose another {0}, or a smaller --model-size",
         options.region ? "region" : "surface", cast.items.front().size);
}

void add_room(Scene& scene, const Setting& setting, const Catalogue& catalogue, const Rng& rng) {
    static const auto square = std::make_shared<const Geometry>(make_plane(vec2{1}));
    for (std::size_t i = 0; i < setting.room.size(); ++i) {
        const Panel& panel = setting.room[i];
        const std::string name = i == 0 ? "floor" : fmt::format("wall {}", i);
        const vec2 sides = panel.size() / static_cast<float>(setting.layout.radius());
        scene.nodes.push_back({.name = name, .transform = panel.to_world, .mesh = scene.meshes.size()});
        scene.meshes.push_back({name, {{square, scene.materials.size()}}});
        scene.materials.push_back(random_room_material(catalogue, sides, rng.stream(i == 0 ? "floor" : "walls")));
        scene.materials.back().name = name;
    }
}

std::vector<Material> draw_materials(const Scene& model, double scale, const Catalogue& catalogue,
                                     const ArrangementOptions& options, bool is_shape, Rng rng) {
    const bool is_replaced = rng.chance(options.random_materials);
    if (is_replaced || is_bare(model)) {
        Material material = random_object_material(catalogue, (is_replaced || is_shape) && has_uvs(model), rng);
        material.name = "random";
        return {material};
    }
    std::vector<Material> materials = scaled_materials(model, scale);
    const auto shift = static_cast<float>(rng.uniform(-options.roughness_jitter, options.roughness_jitter));
    for (Material& material : materials) shift_roughness(material, shift);
    return materials;
}

/// The copies of a model share their materials, and so are instances.
void add_objects(Arranged& arranged, const Cast& cast, const Layout& layout, const Catalogue& catalogue,
                 const ArrangementOptions& options, const Rng& rng) {
    Scene& scene = arranged.scene;
    std::map<const Scene*, std::uint32_t> first_meshes;
    for (const auto& [index, item, bound] : layout.placed) {
        ArrangedObject& object = arranged.objects.emplace_back(cast.objects[index]);
        const Scene& model = *cast.models[index].scene;
        const auto [first_mesh, is_new] = first_meshes.try_emplace(&model);
        if (is_new) {
            first_mesh->second = append_meshes(
                scene, model,
                draw_materials(model, object.scale, catalogue, options, !object.model, rng.stream("material", index)));
        }
        dmat4 transform{object.scale * bound.rotation};
        transform[3] = {bound.position, 1};
        const std::string category = object.model ? catalogue.models()[*object.model].category : "shape";
        object.node = static_cast<std::uint32_t>(scene.nodes.size());
        // As it moves, its meshes have trees of their own, which later arrangements use again.
        scene.nodes.push_back({.name = fmt::format("{} {}", category, arranged.objects.size()),
                               .transform = glm::translate(transform, -item.body->centre()),
                               .moves = true,
                               .category = object.is_distractor ? "" : category});
        append_nodes(scene, model, object.node, first_mesh->second);
    }
}

void add_camera(Scene& scene, const Pinhole& camera) {
    scene.view = scene.nodes.size();
    scene.nodes.push_back({.name = "camera", .transform = camera.to_world, .camera = scene.cameras.size()});
    scene.cameras.push_back(camera_for(camera.intrinsics));
    scene.cameras.back().name = "camera";
}

} // namespace

Arranged arrange(const Catalogue& catalogue, const ArrangementOptions& options, std::uint64_t number) {
    const std::uint64_t layout = number / options.views_per_layout, view = number % options.views_per_layout;
    const Rng rng = Rng{options.seed}.stream("arrangement", layout);
    const Cast cast = draw_cast(catalogue, options, layout, rng.stream("cast"));
    const Setting setting = find_setting(cast, catalogue, options, rng);
    const Obstacles& obstacles = obstacles_in(setting, catalogue);

    Arranged arranged{catalogue.backdrop() != nullptr ? catalogue.backdrop()->scene() : Scene{}, {}, setting.camera};
    if (view > 0) {
        arranged.camera =
            find_viewpoint(setting.layout, obstacles, options, rng.stream("view", view)).value_or(setting.camera);
    }
    add_room(arranged.scene, setting, catalogue, rng);
    add_objects(arranged, cast, setting.layout, catalogue, options, rng);
    add_random_light(arranged.scene, setting.layout, obstacles, catalogue, options, rng.stream("light"));
    add_camera(arranged.scene, arranged.camera);
    return arranged;
}

} // namespace angara::engine::arrangement
