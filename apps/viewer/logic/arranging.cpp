#include "viewer/logic/arranging.h"

#include <set>

#include <fmt/core.h>

#include "angara/decal.h"
#include "angara/error.h"

namespace angara::viewer {
namespace {

/// From originals to their copies.
using Copies = std::map<ObjectId, ObjectId>;

std::string free_name(const std::set<std::string>& taken, const std::string& wanted) {
    if (!taken.contains(wanted)) return wanted;
    const std::string stem{without_number(wanted)};
    for (int number = 2;; ++number) {
        if (std::string name = fmt::format("{} {}", stem, number); !taken.contains(name)) return name;
    }
}

/// The object and its descendants.
std::set<ObjectId> subtree(const Catalogue& catalogue, ObjectId top) {
    std::vector<ObjectId> objects{top};
    for (std::size_t i = 0; i < objects.size(); ++i) {
        const std::vector<ObjectId>& children = catalogue[objects[i]].children;
        objects.insert(objects.end(), children.begin(), children.end());
    }
    return {objects.begin(), objects.end()};
}

/// The other objects that decide where these are: their ancestors, and the joints of their skins with theirs.
std::set<ObjectId> carriers_of(const Scene& scene, const std::set<ObjectId>& objects) {
    std::set<ObjectId> carriers;
    const auto climb = [&](std::optional<ObjectId> at) {
        while (at && !objects.contains(*at) && carriers.insert(*at).second) at = scene.parent(*at);
    };
    for (const ObjectId object : objects) {
        climb(scene.parent(object));
        const Deformer deformer = scene.deformer(object).value_or(Deformer{});
        for (const Joint& joint : deformer.joints) climb(joint.object);
    }
    return carriers;
}

ObjectId copy_object(Scene& scene, ObjectId original, std::optional<ObjectId> parent) {
    const ObjectId copy = scene.add_group(scene.name(original), scene.transform(original), parent);
    if (const std::vector<MeshPart> parts = scene.mesh_parts(original); !parts.empty())
        scene.set_mesh_parts(copy, parts);
    // Without a name of its own, each takes its object's.
    if (std::optional<Light> light = scene.light(original)) {
        light->name.clear();
        scene.set_light(copy, *light);
    }
    if (std::optional<Camera> camera = scene.camera(original)) {
        camera->name.clear();
        scene.set_camera(copy, *camera);
    }
    scene.set_instances(copy, scene.instances(original));
    scene.set_attributes(copy, scene.attributes(original));
    scene.set_visibility(copy, scene.visibility(original));
    scene.set_category(copy, scene.category(original));
    scene.set_hidden(copy, scene.is_hidden(original));
    for (const Decal& decal : scene.decals(original)) scene.add_decal(copy, decal);
    return copy;
}

void copy_deformer(Scene& scene, ObjectId original, const Copies& copies) {
    std::optional<Deformer> deformer = scene.deformer(original);
    if (!deformer) return;
    for (Joint& joint : deformer->joints) joint.object = copies.at(joint.object);
    scene.set_deformer(copies.at(original), deformer);
}

/// The scene's animations, with only the channels that drive one of the objects or move one of their carriers.
std::vector<Animation> animations_of(const Scene& scene, const std::set<ObjectId>& objects,
                                     const std::set<ObjectId>& carriers) {
    std::vector<Animation> animations;
    for (const AnimationDescription& about : scene.animations()) {
        Animation animation = scene.animation(about.name);
        std::erase_if(animation.channels, [&](const AnimationChannel& channel) {
            const bool moves_carrier = channel.what <= Animated::scale && carriers.contains(channel.object);
            return !channel.input.empty() || !(objects.contains(channel.object) || moves_carrier);
        });
        if (!animation.channels.empty()) animations.push_back(std::move(animation));
    }
    return animations;
}

/// Far enough to the right, as the camera sees it, for a copy to stand free.
dvec3 step_aside(const Document& document, ObjectId object) {
    const Viewpoint view = document.viewpoint();
    const dvec3 right = view.level_axes()[0];
    const Corners box = document.box_of(object);
    double width = 0;
    for (const dvec3& a : box) {
        for (const dvec3& b : box) width = std::max(width, glm::dot(a - b, right));
    }
    return right * (width > 0 ? 1.05 * width : 0.1 * glm::length(view.pivot));
}

ObjectId duplicate(const Document& document, Scene& scene, ObjectId top) {
    const std::set<ObjectId> originals = subtree(document.catalogue(), top);
    std::set<ObjectId> carriers = carriers_of(scene, originals);
    std::vector<Animation> animations = animations_of(scene, originals, carriers);
    const auto is_deformed = [&](ObjectId object) { return scene.deformer(object).has_value(); };
    const std::string name = free_object_name(scene, scene.label(top));
    const Transform aside = Transform::translation(from_glm(step_aside(document, top)));

    // An animation or a skin would put the copy back where the original is, so it gets carriers of its own in a group.
    std::optional<ObjectId> group;
    if (!animations.empty() || std::ranges::any_of(originals, is_deformed)) group = scene.add_group(name, aside);
    if (!group) carriers.clear();
    Copies copies;
    for (const ObjectId object : document.catalogue().all) {
        const auto above = scene.parent(object) ? copies.find(*scene.parent(object)) : copies.end();
        const std::optional<ObjectId> parent = above != copies.end() ? above->second : group;
        if (originals.contains(object)) copies[object] = copy_object(scene, object, parent);
        if (carriers.contains(object))
            copies[object] = scene.add_group(scene.name(object), scene.transform(object), parent);
    }
    for (const ObjectId original : originals) copy_deformer(scene, original, copies);
    for (Animation& animation : animations) {
        for (AnimationChannel& channel : animation.channels) channel.object = copies.at(channel.object);
        scene.add_animation(animation);
    }
    if (group) return *group;
    scene.set_name(copies[top], name);
    scene.set_transform(copies[top], aside * scene.world_transform(top));
    return copies[top];
}

void assign(Scene& scene, const Selection& selection, MaterialId material) {
    std::vector<MeshPart> parts = scene.mesh_parts(selection.object);
    if (parts.empty()) return scene.assign_material(selection.object, material);
    parts.at(selection.part) = {parts.at(selection.part).mesh, material};
    scene.set_mesh_parts(selection.object, parts);
}

} // namespace

std::string free_object_name(const Scene& scene, const std::string& wanted) {
    std::set<std::string> taken;
    for (const ObjectId object : scene.children()) taken.insert(scene.label(object));
    return free_name(taken, wanted);
}

std::string free_material_name(const Scene& scene, const std::string& wanted) {
    std::set<std::string> taken;
    for (const MaterialDescription& material : scene.materials()) taken.insert(scene.material_name(material.id));
    return free_name(taken, wanted);
}

void duplicate_selection(Document& document) {
    if (!document.selection) return;
    document.restructure("Duplicate", [&](Scene& scene) {
        const ObjectId copy = duplicate(document, scene, document.selection->object);
        document.selection = Selection{copy};
    });
}

void delete_selection(Document& document) {
    if (!document.selection) return;
    document.restructure("Delete", [&](Scene& scene) {
        scene.remove_object(document.selection->object);
        if (scene.view()) return;
        const std::vector<ObjectDescription> rest = scene.objects_without_paths();
        const auto camera = std::ranges::find_if(rest, &ObjectDescription::has_camera);
        if (camera == rest.end()) throw Error{ErrorKind::input, "the scene needs a camera; add another one first"};
        scene.set_view(camera->id);
    });
}

void toggle_hidden(Document& document, ObjectId object) {
    const bool hides = !document.scene().is_hidden(object);
    document.restructure(hides ? "Hide" : "Show", [&](Scene& scene) { scene.set_hidden(object, hides); });
}

void assign_material(Document& document, MaterialId material) {
    if (!document.selection) return;
    document.restructure("Assign a material", [&](Scene& scene) { assign(scene, *document.selection, material); });
}

void assign_material(Document& document, const std::string& name, const Material& material) {
    if (!document.selection) return;
    document.restructure("Assign " + name, [&](Scene& scene) {
        assign(scene, *document.selection, scene.add_material(free_material_name(scene, name), material));
    });
}

MaterialId shown_material(const Scene& scene, const MeshPart& part) {
    const auto chosen = part.variants.find(scene.variant());
    return chosen != part.variants.end() ? chosen->second : part.material;
}

void choose_variant(Document& document, const std::string& name) {
    document.restructure("Variant", [&](Scene& scene) { scene.set_variant(name); });
}

} // namespace angara::viewer
