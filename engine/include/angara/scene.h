#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "angara/animation.h"
#include "angara/attribute.h"
#include "angara/camera.h"
#include "angara/detail.h"
#include "angara/ids.h"
#include "angara/image.h"
#include "angara/input_map.h"
#include "angara/light.h"
#include "angara/load_options.h"
#include "angara/material.h"
#include "angara/mesh.h"
#include "angara/settings.h"
#include "angara/staging.h"
#include "angara/transform.h"
#include "angara/visibility.h"

namespace angara {

struct Decal;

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

/// The triangles of an object that have one material.
struct MeshPart {
    Mesh mesh;
    MaterialId material{};
    /// What replaces the material in some of the scene's variants, by their names.
    std::map<std::string, MaterialId> variants;
};

/// The value that the AOV "object-id" has on an object, or on one of its instances.
struct ObjectAovId {
    std::uint32_t value = 0;
    ObjectId object{};
    std::optional<std::size_t> instance;
};

/// A tree of objects, with their materials and a sky. It is a value; copies share meshes and bitmaps.
///
/// Any number of threads may read or render a scene while none changes it. A call with an unknown name or ID, or with
/// an impossible value, throws an input error and changes nothing.
class Scene {
public:
    /// Empty and dark.
    Scene();
    /// Reads a model, a scene file or an archive. One that its own light leaves nearly black gets `Sky::studio()`.
    static Scene load(const std::filesystem::path& path, const LoadOptions& options = {});
    /// The same, as the command line does it. The framing and the ground stay with the scene and its copies. They
    /// depend on the picture's size and on the frames, so they are applied when it is rendered, and are not among its
    /// objects.
    static Scene load(const std::filesystem::path& path, const LoadOptions& options, const Staging& staging);
    /// Those that `load` knows, such as ".glb".
    static std::vector<std::string> extensions();
    /// Every file that was read for it.
    std::vector<std::filesystem::path> source_files() const;
    /// Writes an archive (".angara"), or for a scene that was loaded a scene file (".json") with what was changed. It
    /// keeps its pose, its choice of variant and what is hidden in it. Throws an input error for what a scene file
    /// cannot hold, or an output error, and the file is then as it was.
    void save(const std::filesystem::path& path) const;

    ~Scene();
    Scene(const Scene& other);
    Scene(Scene&& other) noexcept;
    Scene& operator=(const Scene& other);
    Scene& operator=(Scene&& other) noexcept;

    /// What the file asks for: the defaults, with the camera's aspect and whatever a scene file sets.
    RenderSettings settings() const;
    /// For `settings` to give, and for `save` to write.
    void set_settings(const RenderSettings& settings);
    /// What its images are saved with, unless `SaveOptions` says otherwise: stops, and a name from there.
    float exposure() const;
    void set_exposure(float stops);
    std::string tonemap() const;
    void set_tonemap(std::string_view name);
    /// Around the meshes as they are rendered; nothing without any. Those hidden from the camera count only if all are.
    std::optional<Box> bounds() const;

    // Materials. The first, "default", is that of a file's surfaces that have none.

    MaterialId add_material(std::string_view name, const Material& material);
    std::vector<MaterialDescription> materials() const;
    /// By a name that `materials` gives.
    MaterialId find_material(std::string_view name) const;
    Material material(MaterialId id) const;
    /// Changes every surface that has it.
    void set_material(MaterialId id, const Material& material);
    /// The name that it was given.
    std::string material_name(MaterialId id) const;
    void set_material_name(MaterialId id, std::string_view name);
    /// Its surfaces get the default material, which cannot be removed.
    void remove_material(MaterialId id);
    /// The value that the AOV "material-id" has on each material.
    std::map<MaterialId, std::uint32_t> material_aov_ids() const;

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
    /// A group that holds a copy of the objects of `model`, with their materials, variants and animations. A material
    /// that this scene has already, by name and value, is used again, so that copies of a model are instances. The
    /// model's sky, fog, view, pose and choice of variant are left behind.
    ObjectId add_scene(std::string_view name, const Scene& model, const Transform& transform = {},
                       std::optional<ObjectId> parent = {});
    /// With the objects below it. A joint of a skin that remains cannot be removed.
    void remove_object(ObjectId id);

    /// Parents come before their children.
    std::vector<ObjectDescription> objects() const;
    /// The same with empty paths, for a deep tree: all paths together grow with the square of its depth.
    std::vector<ObjectDescription> objects_without_paths() const;
    /// It reads the name of every object.
    std::string path(ObjectId id) const;
    /// What to call an object in a list: its name, else that of its mesh, lamp or camera, else its kind.
    std::string label(ObjectId id) const;
    /// By its path, or by a name that no other object has.
    ObjectId find_object(std::string_view name) const;
    /// For every mesh that is not hidden.
    std::vector<ObjectAovId> object_aov_ids() const;

    std::optional<ObjectId> parent(ObjectId id) const;
    /// Makes it the last child of `parent`, or the last at the top. Its transform stays, and now leads to that space.
    void set_parent(ObjectId id, std::optional<ObjectId> parent);
    /// Without an object, those at the top.
    std::vector<ObjectId> children(std::optional<ObjectId> id = {}) const;
    std::string name(ObjectId id) const;
    void set_name(ObjectId id, std::string_view name);
    /// Its class in a data set's annotations, and that of the objects below it that have none.
    std::string category(ObjectId id) const;
    void set_category(ObjectId id, std::string_view category);

    Transform transform(ObjectId id) const;
    Transform world_transform(ObjectId id) const;
    void set_transform(ObjectId id, const Transform& transform);
    /// Gives the meshes of an object and of those below it trees of their own, so that moving them is quick. That
    /// changes the rounding.
    void set_moving(ObjectId id, bool moving);
    /// Leaves out the meshes and lamps of an object and of those below it.
    void set_hidden(ObjectId id, bool hidden);
    /// What was set on the object itself.
    bool is_moving(ObjectId id) const;
    bool is_hidden(ObjectId id) const;
    /// Which rays see an object. A ray that does not see it does not see the objects below it either.
    RayVisibility visibility(ObjectId id) const;
    void set_visibility(ObjectId id, const RayVisibility& visibility);
    /// For shader graphs. Each has one value, which the objects below inherit, or one for each of the object's
    /// instances. Those of the second sort go when the number of instances changes.
    NamedAttributes attributes(ObjectId id) const;
    void set_attributes(ObjectId id, const NamedAttributes& attributes);

    /// Gives an object this mesh, in place of any that it has.
    void set_mesh(ObjectId id, const Mesh& mesh, MaterialId material);
    /// Before morphing and skinning; empty without a mesh.
    std::vector<MeshPart> mesh_parts(ObjectId id) const;
    /// Gives an object a mesh with several materials, or none. It keeps its deformer if only the materials change.
    void set_mesh_parts(ObjectId id, const std::vector<MeshPart>& parts);
    /// What the AOV "mesh-id" is made from. Instances share it; at first it is the name of the first of them.
    std::string mesh_name(ObjectId id) const;
    void set_mesh_name(ObjectId id, std::string_view name);
    /// To every surface of an object and of those that are now below it, in every variant.
    void assign_material(ObjectId id, MaterialId material);

    /// Prints an image on an object and on those below it, over their earlier decals. It moves with the object, and
    /// outlasts a change of mesh or material. `Decal` is in angara/decal.h.
    void add_decal(ObjectId id, const Decal& decal);
    /// These two are for those that were added to the object itself.
    std::vector<Decal> decals(ObjectId id) const;
    void remove_decals(ObjectId id);

    /// Where there are any, the object's mesh appears once for each of these, which apply before its own transform.
    std::vector<Transform> instances(ObjectId id) const;
    void set_instances(ObjectId id, std::span<const Transform> transforms);
    void set_instance(ObjectId id, std::size_t index, const Transform& transform);

    /// The skin and the morph targets of an object's mesh. At rest, the skin follows the joints as they stand at this
    /// call; later only a pose bends it.
    std::optional<Deformer> deformer(ObjectId id) const;
    void set_deformer(ObjectId id, const std::optional<Deformer>& deformer);
    /// Moves the vertices of an object's mesh in straight lines: part after part, `keys` has a mesh for each of
    /// `times`, in seconds, with as many vertices as that part. Their positions and normals count. They become the
    /// object's morph targets, and a channel of the animation of this name. The object has no deformer yet.
    void add_mesh_keys(ObjectId id, std::string_view animation, std::span<const double> times,
                       std::span<const Mesh> keys);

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
    /// A tone mapping that was never named changes with it, since the product studio has its own.
    void set_sky(const std::optional<Sky>& sky);

    /// These stage any scene as `load` does, in place of what it had: a studio that loading chose changes and turns
    /// with them. A sky from `set_sky` stays as it was given. `settings` is transparent while there is a ground.
    void set_framing(const Framing& framing);
    void set_shadow_ground(bool has_ground);
    bool shadow_ground() const;
    /// The sRGB colour that hides the sky, unless `SaveOptions` has another or asks for transparent glass.
    std::optional<Vec3> background() const;
    void set_background(const std::optional<Vec3>& color);
    /// Turns the staging into objects that can be edited: afterwards there is a view, and any ground is a mesh. The
    /// scene also takes over these settings and options. The log gets a warning where no ground can be laid.
    void apply_staging(const RenderSettings& settings, const SaveOptions& options = {}, const LogCallback& log = {});

    std::optional<Fog> fog() const;
    void set_fog(const std::optional<Fog>& fog);

    std::vector<AnimationDescription> animations() const;
    /// Animations of one name play together. Of an object's translation, rotation and scale, those that no channel
    /// drives are played as they are at this call.
    void add_animation(const Animation& animation);
    Animation animation(std::string_view name) const;
    /// A pose that names it goes with it.
    void remove_animation(std::string_view name);
    /// What the animation drives, it overrides; the getters go on giving the values at rest. Without a pose, nothing
    /// plays.
    void set_pose(const std::optional<Pose>& pose);
    std::optional<Pose> pose() const;

    /// The sets of materials of KHR_materials_variants.
    std::vector<std::string> variants() const;
    /// For `MeshPart::variants` to name.
    void add_variant(std::string_view name);
    /// An empty name returns to the parts' own materials.
    void set_variant(std::string_view name);
    std::string variant() const;

private:
    friend struct detail::Access;
    std::unique_ptr<detail::SceneState> state_;
};

} // namespace angara
