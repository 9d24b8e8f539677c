#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "angara/camera.h"
#include "angara/detail.h"
#include "angara/light.h"
#include "angara/load_options.h"
#include "angara/material.h"
#include "angara/mesh.h"
#include "angara/settings.h"
#include "angara/transform.h"

namespace angara {

/// These stay valid for as long as the scene that gave them, and in its later copies.
enum class ObjectId : std::uint32_t {};
enum class MaterialId : std::uint32_t {};

struct ObjectDescription {
    ObjectId id{};
    /// A name may be empty or repeated. A path, such as "/car/wheel[2]", is neither.
    std::string name, path;
    std::optional<ObjectId> parent;
    bool has_mesh = false, has_light = false, has_camera = false;
};

struct MaterialDescription {
    MaterialId id{};
    /// One that is empty or repeated has its position, as in "paint[1]".
    std::string name;
};

struct AnimationDescription {
    std::string name;
    /// In seconds.
    double duration = 0;
};

/// A moment of a loaded scene's animation.
struct Pose {
    /// In seconds.
    double time = 0;
    /// Where empty, every animation plays that drives nothing which an earlier one does.
    std::string animation;
    /// The shutter is open for this fraction of a frame, around `time`; 0 means no motion blur.
    double shutter = 0;
    /// What a frame is, for `shutter` and the AOV "motion".
    double fps = 24;
};

/// A tree of objects, with their materials and a sky. It is a value; copies share meshes and bitmaps.
///
/// Any number of threads may read or render a scene while none changes it. A call with an unknown name or ID, or with
/// an impossible value, throws an input error and changes nothing.
class Scene {
public:
    /// Empty and dark.
    Scene();
    /// Reads a model or a scene file. One that its own light leaves nearly black gets `Sky::studio()`.
    static Scene load(const std::filesystem::path& path, const LoadOptions& options = {});

    ~Scene();
    Scene(const Scene& other);
    Scene(Scene&& other) noexcept;
    Scene& operator=(const Scene& other);
    Scene& operator=(Scene&& other) noexcept;

    /// What the file asks for: the defaults, with the camera's aspect and whatever a scene file sets.
    RenderSettings settings() const;
    /// Around the meshes as they are rendered; nothing without any.
    std::optional<Box> bounds() const;

    // Materials. The first, "default", is that of a file's surfaces that have none.

    MaterialId add_material(std::string_view name, const Material& material);
    std::vector<MaterialDescription> materials() const;
    /// By a name that `materials` gives.
    MaterialId find_material(std::string_view name) const;
    Material material(MaterialId id) const;
    /// Changes every surface that has it.
    void set_material(MaterialId id, const Material& material);

    // Objects. A transform leads to the parent's space, or without a parent to the world's.

    /// Objects with the same mesh and material are instances: their triangles are stored once.
    ObjectId add_mesh(std::string_view name, const Mesh& mesh, MaterialId material, const Transform& transform = {},
                      std::optional<ObjectId> parent = {});
    ObjectId add_light(std::string_view name, const Light& light, const Transform& transform = {},
                       std::optional<ObjectId> parent = {});
    /// It becomes the view.
    ObjectId add_camera(std::string_view name, const Camera& camera, const Transform& transform = {},
                        std::optional<ObjectId> parent = {});
    /// An object that only holds others.
    ObjectId add_group(std::string_view name, const Transform& transform = {}, std::optional<ObjectId> parent = {});

    /// Parents come before their children.
    std::vector<ObjectDescription> objects() const;
    /// By its path, or by a name that no other object has.
    ObjectId find_object(std::string_view name) const;

    Transform transform(ObjectId id) const;
    void set_transform(ObjectId id, const Transform& transform);
    /// Gives the meshes of an object and of those below it trees of their own, so that moving them is quick. That
    /// changes the rounding.
    void set_moving(ObjectId id, bool moving);
    /// Leaves out the meshes and lamps of an object and of those below it.
    void set_hidden(ObjectId id, bool hidden);

    /// Gives an object this mesh, in place of any that it has.
    void set_mesh(ObjectId id, const Mesh& mesh, MaterialId material);
    /// To every surface of an object and of those that are now below it, in every variant.
    void assign_material(ObjectId id, MaterialId material);

    /// A light's `color` holds its intensity too.
    std::optional<Light> light(ObjectId id) const;
    void set_light(ObjectId id, const Light& light);
    std::optional<Camera> camera(ObjectId id) const;
    void set_camera(ObjectId id, const Camera& camera);

    // The whole scene.

    /// The object whose camera renders. Without one, each render frames the meshes.
    std::optional<ObjectId> view() const;
    void set_view(std::optional<ObjectId> id);

    /// Without one, it is black.
    std::optional<Sky> sky() const;
    void set_sky(const std::optional<Sky>& sky);

    std::vector<AnimationDescription> animations() const;
    /// What the animation drives, it overrides; the getters go on giving the values at rest. Without a pose, nothing
    /// plays.
    void set_pose(const std::optional<Pose>& pose);

    /// The sets of materials of KHR_materials_variants.
    std::vector<std::string> variants() const;
    /// An empty name returns to the file's own materials.
    void set_variant(std::string_view name);

private:
    friend struct detail::Access;
    std::unique_ptr<detail::SceneState> state_;
};

} // namespace angara
