#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "angara/camera.h"
#include "angara/visibility.h"
#include "scene/light.h"
#include "scene/material.h"
#include "scene/mesh.h"

namespace angara::engine {

struct Motion;
struct PlacedDecal;
struct Rig;

/// The space that a skinned mesh's vertices are stored in, where its node's own cannot hold them: that of an ancestor
/// or of the world, times `transform`.
struct SkinSpace {
    /// How many transforms are left out: the node's own, its parent's, and so on.
    std::uint32_t levels_up = 0;
    dmat4 transform{1};

    bool operator==(const SkinSpace&) const = default;
};

struct Node {
    std::string name;
    /// An earlier node.
    std::optional<std::uint32_t> parent;
    /// To the parent's space.
    dmat4 transform{1};
    /// Into the scene's lists.
    std::optional<std::uint32_t> mesh, light, camera;
    /// Where there are any, the mesh appears once for each of these transforms, which apply before the node's own.
    std::vector<dmat4> instances;
    /// Whether it is expected to move, and its children with it. Their meshes then keep BVHs of their own, so that a
    /// move rebuilds only the top level. That changes the rounding.
    bool moves = false;
    /// Its class in annotations, and that of its children where they have none.
    std::string category;
    /// For `remove_hidden`, which comes before the scene controller.
    bool hidden = false;
    /// A ray that does not see it does not see its children either.
    RayVisibility visibility;
    /// For shader graphs. Each has one value, which its children inherit, or one for each of `instances`.
    NamedAttributes attributes;
    /// Printed in this order on its mesh and on those below it.
    std::vector<std::shared_ptr<const PlacedDecal>> decals;
    /// Like `hidden`, but an animation may switch it on again. See `remove_switched_off`.
    bool switched_off = false;
    /// Set by `deform_node`.
    SkinSpace skin_space;
};

/// What a user edits. Right-handed, Y up, metres, linear Rec. 709. Copies share geometry and bitmaps.
struct Scene {
    std::vector<Node> nodes;
    std::vector<Mesh> meshes;
    std::vector<Material> materials;
    std::vector<Light> lights;
    std::vector<Camera> cameras;
    /// For mesh parts that name no material.
    Material default_material = matte_material("default", vec3{0.5f});
    /// Without one, black.
    std::optional<Sky> sky;
    std::optional<Fog> fog;
    /// The node whose camera renders.
    std::optional<std::uint32_t> view;
    /// The names of the sets of materials that mesh parts can switch to.
    std::vector<std::string> variants;
    /// Animations, skins and morph targets; null without any.
    std::shared_ptr<const Rig> rig;
    /// Where things are just before and after this moment; null for a still.
    std::shared_ptr<const Motion> motion;
};

/// Each node's transform to world space; for a node with a `skin_space`, that of its mesh.
std::vector<dmat4> world_transforms(const Scene& scene);
/// The same without regard to `skin_space`.
std::vector<dmat4> node_transforms(const Scene& scene);
/// One of the latter.
dmat4 world_transform(const Scene& scene, std::uint32_t node);

/// Moves all nodes, in world space.
void transform_scene(Scene& scene, const dmat4& transform);

/// Takes the meshes and lamps from the nodes that are hidden, and from those below them.
void remove_hidden(Scene& scene);
/// The same for the nodes that are switched off. Posing does it, so this is for a scene that is shown at rest.
void remove_switched_off(Scene& scene);

/// The box around the triangles' finite vertices, and around curves and points, in world space. It leaves out what
/// `for_each_hull` does.
Bounds scene_bounds(const Scene& scene);

/// Throws an input error that names the first index out of range, attribute of the wrong length, or value that is not
/// finite. Vertices that are not finite pass: the controller drops their triangles.
void validate(const Scene& scene);

} // namespace angara::engine
