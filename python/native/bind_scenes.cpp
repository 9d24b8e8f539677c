// Transforms, meshes, and scenes with all that they hold.

#include "angara/fields.h"
#include "angara/input_map.h"
#include "angara/pack.h"
#include "angara/picker.h"
#include "attributes.h"
#include "functions.h"

namespace angara::python {

template <>
inline constexpr const char* handle_name<Picker> = "Picker";

template <>
struct Convert<decltype(SkyOptions::source)> {
    using Source = decltype(SkyOptions::source);

    static Source read(const Value& value) {
        if (value.object.is_none()) return {};
        if (!value.is_text()) return python::read<Vec3>(value);
        if (std::ranges::count(choices_of(typeid(Studio)), value.text()) > 0) return python::read<Studio>(value);
        return python::read<std::filesystem::path>(value);
    }
    static nb::object write(const Source& source) {
        if (const auto* radiance = std::get_if<Vec3>(&source)) return python::write(*radiance);
        if (const auto* studio = std::get_if<Studio>(&source)) return python::write(*studio);
        const auto* map = std::get_if<std::filesystem::path>(&source);
        return map != nullptr ? python::write(*map) : nb::none();
    }
    static std::string annotation() { return "Vector | float | StrPath | None"; }
};

template <>
struct Convert<SkyGraph> {
    static SkyGraph read(const Value& value) { return python::read<InputMap>(value); }
    static nb::object write(const SkyGraph& graph) { return python::write(graph.input_map()); }
    static std::string annotation() { return "InputMap"; }
};

namespace {

void add_light_records() {
    add_choices<Studio>({"general", "product"});
    add_record<Light>(
        "Light", "A lamp at its object's origin that shines down the object's -Z axis.",
        table_rows(
            light_fields,
            {member("name", &Light::name, "Its own; where empty, it gets its object's"),
             member("ies", &Light::ies, "Point, spot, sphere: multiplies the emission. A path becomes a profile"),
             member("texture", &Light::texture,
                    "Rectangle, disc: multiplies the radiance. An array or a path becomes a bitmap")}));
    add_record<Camera>(
        "Camera", "A camera at its object's origin that looks down the object's -Z axis, with +Y up.",
        table_rows(camera_fields, {member("name", &Camera::name, "Its own; where empty, it gets its object's"),
                                   member("aspect", &Camera::aspect, "Only suggests the size of a file's pictures")}));
    add_record<Daylight>("Daylight", "A clear sky with its sun.", table_rows(daylight_fields));
    add_record<Atmosphere>("Atmosphere", "Blender's physical sky with its sun.", table_rows(atmosphere_fields));
    add_record<Sky>(
        "Sky", "The light from infinitely far away: `color`, times the map, the daylight or the atmosphere.",
        table_rows(sky_fields,
                   {member("map", &Sky::map, "Equirectangular. An array or a path becomes a bitmap"),
                    member("daylight", &Sky::daylight), member("atmosphere", &Sky::atmosphere),
                    member("graph", &Sky::graph, "It takes the place of the others, which its \"sky\" node reads")}));
    add_record<Fog>("Fog", "A medium that fills the space outside solids, within a box.",
                    {member("medium", &Fog::medium),
                     member("bounds", &Fog::bounds, "By default around all meshes, the lamps and the camera")});
}

void add_decal_record() {
    add_record<Decal>(
        "Decal", "An image that parallel rays project on an object. It shows where they first meet the object.",
        {required(member("image", &Decal::image, "An array or a path becomes a bitmap. Its alpha is the print's")),
         member("position", &Decal::position, "Where the image's centre starts, outside the object"),
         member("look_at", &Decal::look_at, "Where it travels"), member("width", &Decal::width),
         member("height", &Decal::height, "By default it follows from the image's aspect"),
         member("up", &Decal::up, "Where the top of the image points"),
         member("rotation", &Decal::rotation, "Then turns it counter-clockwise, in degrees"),
         member("depth", &Decal::depth, "How far from `position` the rays reach"),
         member("opacity", &Decal::opacity, "Multiplies the image's alpha"),
         member("roughness", &Decal::roughness, "By default the surface's"), member("metallic", &Decal::metallic),
         member("space", &Decal::space, "Of its points and lengths: the world as the object now stands, or its own"),
         member("matrix", &Decal::matrix, "In place of `space`: from its points to the object's space")});
}

void add_loading_records() {
    add_choices<Axis>({"x", "y", "z"});
    add_choices<LightUnits>({"automatic", "uniform", "blender"});
    add_record<LoadOptions>(
        "LoadOptions", "How a file is read.",
        {member("camera", &LoadOptions::camera, "A camera's name or path; where empty, the file's own choice"),
         member("strict", &LoadOptions::strict, "Makes every warning about the file an error"),
         member("confine", &LoadOptions::confine, "No file outside this folder is read"),
         member("up", &LoadOptions::up, "A model's upward axis, where its file does not say"),
         member("scale", &LoadOptions::scale, "The metres in a model's unit, where its file does not say"),
         member("light_units", &LoadOptions::light_units, "\"blender\" undoes the factor of Blender's glTF exporter"),
         member("point_radius", &LoadOptions::point_radius, "Of a point cloud's spheres, in its file's units"),
         member("max_texture_size", &LoadOptions::max_texture_size, "Textures with a longer side are scaled down"),
         member("frame", &LoadOptions::frame, "Of a .blend or USD file; by default the saved one, or the first"),
         member("python", &LoadOptions::python, "The interpreter that reads .blend and USD files; by default this one"),
         member("variants", &LoadOptions::variants, "For USD: the variant to select in each variant set")})
        .complete = complete_load_options;
    add_choices<SensorFit>({sensor_fit_names.begin(), sensor_fit_names.end()});
    add_record<Framing>("Framing", "Changes to a scene's view. Each may be given alone. Angles are in degrees.",
                        {member("look_from", &Framing::look_from, "Where the camera stands"),
                         member("look_at", &Framing::look_at, "By default the centre of the model"),
                         member("fov", &Framing::fov, "The vertical field of view"),
                         member("aperture_radius", &Framing::aperture_radius, "Above 0 for depth of field"),
                         member("focus_distance", &Framing::focus_distance, "By default that of `look_at`"),
                         member("elevation", &Framing::elevation, "Frames the model from so far above the horizon"),
                         member("azimuth", &Framing::azimuth, "Frames the model from this angle, from +Z towards +X"),
                         member("margin", &Framing::margin, "The share of the frame that stays free on each side"),
                         member("focal_length", &Framing::focal_length, "In millimetres; in place of `fov`"),
                         member("f_stop", &Framing::f_stop, "In place of `aperture_radius`"),
                         member("sensor_size", &Framing::sensor_size, "Width and height, in millimetres"),
                         member("sensor_fit", &Framing::sensor_fit, "The side of the picture that the sensor spans"),
                         member("near_clip", &Framing::near_clip, "The camera sees nothing nearer"),
                         member("far_clip", &Framing::far_clip, "The camera sees only the sky beyond")});
    add_record<SkyOptions>(
        "SkyOptions", "Changes to a file's sky.",
        {member("source", &SkyOptions::source, "A radiance, a map's file, or the studio \"general\" or \"product\""),
         member("strength", &SkyOptions::strength, "Multiplies whichever sky there is"),
         member("rotation", &SkyOptions::rotation, "Degrees, counter-clockwise from above")});
    add_record<Staging>(
        "Staging", "How a model is presented.",
        {member("framing", &Staging::framing, "From where it is seen"), member("sky", &Staging::sky, "Its light"),
         member("shadow_ground", &Staging::shadow_ground, "Lays a shadow catcher under it, and hides the sky"),
         member("seen_from_all_sides", &Staging::seen_from_all_sides, "Avoids the product studio, which has a front")});
}

void add_animation_records() {
    add_choices<Interpolation>({"step", "linear", "cubic"});
    add_choices<Animated>({"translation", "rotation", "scale", "weights", "fov", "emission", "input", "visibility",
                           "uv_offset", "uv_rotation", "uv_scale"});
    add_record<Pose>("Pose", "A moment of a scene's animation.", table_rows(pose_fields));
    add_record<Track>("Track", "A few numbers that change with time.",
                      {member("times", &Track::times, "In seconds, rising"),
                       member("values", &Track::values, "A flat list, with the same count for each time"),
                       member("interpolation", &Track::interpolation, "A cubic key has tangents around its values")});
    add_record<AnimationChannel>("AnimationChannel", "What one track drives. A rotation is a quaternion (x, y, z, w).",
                                 {member("what", &AnimationChannel::what),
                                  member("object", &AnimationChannel::object, "Unless it drives a material"),
                                  member("track", &AnimationChannel::track),
                                  member("material", &AnimationChannel::material, "For an input or its UVs"),
                                  member("input", &AnimationChannel::input, "Such as \"base_color\""),
                                  member("gain", &AnimationChannel::gain, "Its single number multiplies the track's")});
    add_record<Animation>("Animation", "Keyframes, as glTF has them.",
                          {member("name", &Animation::name), member("channels", &Animation::channels)});
    add_result<AnimationDescription>(
        "AnimationDescription", "An animation of a scene.",
        {result("name", &AnimationDescription::name), result("duration", &AnimationDescription::duration, "In seconds"),
         result("is_default", &AnimationDescription::is_default, "Whether it plays where none is named")});

    add_record<MorphTarget>("MorphTarget", "What a weight of 1 adds. Each list is empty, or has a row for each vertex.",
                            {member("positions", &MorphTarget::positions), member("normals", &MorphTarget::normals),
                             member("tangents", &MorphTarget::tangents), member("uvs", &MorphTarget::uvs),
                             member("second_uvs", &MorphTarget::second_uvs), member("colors", &MorphTarget::colors)});
    add_record<Influences>("Influences", "Four of the joints that pull each vertex.",
                           {member("joints", &Influences::joints, "Indices into the deformer's joints"),
                            member("weights", &Influences::weights)});
    add_record<PartDeformer>(
        "PartDeformer", "How one part of a mesh deforms.",
        {member("targets", &PartDeformer::targets), member("influences", &PartDeformer::influences)});
    add_record<Joint>("Joint", "A joint of a skin.",
                      {member("object", &Joint::object),
                       member("inverse_bind", &Joint::inverse_bind, "From the mesh's space to the joint's")});
    add_record<Deformer>("Deformer", "Morphs an object's mesh, and then skins it.",
                         {member("parts", &Deformer::parts, "One for each part of the mesh"),
                          member("weights", &Deformer::weights, "Of the morph targets, where no animation sets them"),
                          member("joints", &Deformer::joints, "Empty without a skin")});
}

void add_object_records() {
    add_choices<CurveBasis>({"catmull_rom", "linear", "b_spline"});
    add_record<MeshPart>("MeshPart", "The triangles of an object that have one material.",
                         {required(member("mesh", &MeshPart::mesh)), member("material", &MeshPart::material),
                          member("variants", &MeshPart::variants, "What replaces it in some of the scene's variants")});
    add_record<RayVisibility>(
        "RayVisibility", "Which rays see an object, as in Cycles. The others pass through it.",
        {member("camera", &RayVisibility::camera, "Without it, it is in no AOV or label either"),
         member("shadow", &RayVisibility::shadow, "Without it, it casts no shadow"),
         member("diffuse", &RayVisibility::diffuse, "Rays that a diffuse surface reflects"),
         member("glossy", &RayVisibility::glossy, "Rays that any other surface reflects"),
         member("transmission", &RayVisibility::transmission, "Rays that a surface lets through")});
    using Object = ObjectDescription;
    add_result<Object>("ObjectDescription", "An object of a scene.",
                       {result("id", &Object::id), result("name", &Object::name, "It may be empty or repeated"),
                        result("path", &Object::path, "Such as \"/car/wheel[2]\", which is neither"),
                        result("parent", &Object::parent), result("has_mesh", &Object::has_mesh),
                        result("has_light", &Object::has_light), result("has_camera", &Object::has_camera)});
    add_result<MaterialDescription>(
        "MaterialDescription", "A material of a scene.",
        {result("id", &MaterialDescription::id), result("name", &MaterialDescription::name)});
    add_result<ObjectAovId>("ObjectAovId", "The value that the AOV \"object-id\" has on an object or an instance.",
                            {result("value", &ObjectAovId::value), result("object", &ObjectAovId::object),
                             result("instance", &ObjectAovId::instance)});
    add_result<SurfaceHit>("SurfaceHit", "Where a ray meets a surface.",
                           {result("object", &SurfaceHit::object), result("instance", &SurfaceHit::instance),
                            result("part", &SurfaceHit::part), result("point", &SurfaceHit::point)});
}

Mesh new_mesh(std::span<const Vec3> positions, std::span<const std::array<std::uint32_t, 3>> triangles,
              std::span<const Vec3> normals, std::span<const Vec2> uvs, std::span<const Vec4> colors,
              std::span<const Vec4> tangents, std::span<const Vec2> second_uvs, std::span<const float> radii,
              std::span<const std::uint32_t> strand_sizes, const NamedAttributes& attributes, CurveBasis basis) {
    return Mesh::from_view(
        {positions, triangles, normals, uvs, colors, tangents, second_uvs, &attributes, radii, strand_sizes, basis});
}

/// In the order of `new_mesh`.
std::vector<Memory> mesh_lists(const Mesh& mesh) {
    const MeshView view = mesh.view();
    const auto of = [owner = std::make_shared<Mesh>(mesh)](auto list) { return Memory{std::as_bytes(list), owner}; };
    return {of(view.positions), of(view.triangles),  of(view.normals), of(view.uvs),         of(view.colors),
            of(view.tangents),  of(view.second_uvs), of(view.radii),   of(view.strand_sizes)};
}

IesProfile parse_profile(std::span<const std::uint8_t> text) {
    return IesProfile::parse({reinterpret_cast<const char*>(text.data()), text.size()});
}

Memory profile_text(const IesProfile& profile) {
    return {std::as_bytes(std::span{profile.text()}), std::make_shared<IesProfile>(profile)};
}

void bind_profiles(Module& module) {
    module.handle<IesProfile>();
    module.quick("ies_parse", parse_profile);
    module.slow("ies_load", IesProfile::load);
    module.quick("ies_name", &IesProfile::name);
    module.quick("ies_text", profile_text);
    module.quick("ies_candela", &IesProfile::candela);
    module.quick("ies_peak_candela", &IesProfile::peak_candela);
    module.quick("ies_lumens", &IesProfile::lumens);
}

void bind_geometry(Module& module) {
    module.quick(
        "transform_new", +[](const Transform& transform) { return transform; });
    module.quick("transform_translation", Transform::translation);
    module.quick("transform_scale", Transform::scale);
    module.quick("transform_rotation", Transform::rotation);
    module.quick("transform_look_at", Transform::look_at);
    module.quick("transform_product", &Transform::operator*);

    module.handle<Mesh>();
    module.quick("mesh_new", new_mesh);
    module.quick("mesh_sphere", Mesh::sphere);
    module.quick("mesh_box", Mesh::box);
    module.quick("mesh_plane", Mesh::plane);
    module.quick("mesh_lists", mesh_lists);
    module.quick(
        "mesh_attributes", +[](const Mesh& mesh) { return *mesh.view().attributes; });
    module.quick(
        "mesh_basis", +[](const Mesh& mesh) { return mesh.view().basis; });
    module.quick("mesh_equals", &Mesh::operator==);

    module.handle<Picker>();
    module.slow(
        "picker_new", +[](const Scene& scene) { return Picker{scene}; });
    module.slow("picker_pick", &Picker::pick);
    module.slow("picker_bounds", &Picker::bounds);
    module.slow("picker_mesh_bounds", &Picker::mesh_bounds);
}

SharedScene load_scene(const std::filesystem::path& path, const LoadOptions& options, const Staging& staging) {
    return std::make_shared<Scene>(Scene::load(path, options, staging));
}

void save_scene(const Scene& scene, const std::filesystem::path& path) {
    const ExitHold hold = exit_guard().hold();
    scene.save(path);
}

void pack_scene(const std::filesystem::path& source, const std::filesystem::path& target, const LoadOptions& options) {
    const ExitHold hold = exit_guard().hold();
    pack(source, target, options);
}

void apply_staging(Scene& scene, const RenderSettings& settings, const SaveOptions& options) {
    scene.apply_staging(settings, options, log_callback());
}

nb::object material_aov_ids(const Scene& scene) {
    nb::list pairs;
    for (const auto& [material, value] : scene.material_aov_ids())
        pairs.append(nb::make_tuple(static_cast<std::uint32_t>(material), value));
    return pairs;
}

Memory instances(const Scene& scene, ObjectId id) {
    const auto transforms = std::make_shared<std::vector<Transform>>(scene.instances(id));
    return {std::as_bytes(std::span{*transforms}), transforms};
}

void add_mesh_keys(Scene& scene, ObjectId id, const std::string& animation, const std::vector<double>& times,
                   const std::vector<Mesh>& keys) {
    scene.add_mesh_keys(id, animation, times, keys);
}

// A method whose parameters and result need only be converted.
#define SCENE_METHOD(name) module.quick("scene_" #name, &Scene::name)

void bind_objects(Module& module) {
    SCENE_METHOD(add_mesh);
    SCENE_METHOD(add_light);
    SCENE_METHOD(add_camera);
    SCENE_METHOD(add_group);
    SCENE_METHOD(add_scene);
    SCENE_METHOD(remove_object);
    SCENE_METHOD(objects);
    SCENE_METHOD(objects_without_paths);
    SCENE_METHOD(path);
    SCENE_METHOD(label);
    SCENE_METHOD(find_object);
    SCENE_METHOD(object_aov_ids);
    SCENE_METHOD(parent);
    SCENE_METHOD(set_parent);
    SCENE_METHOD(children);
    SCENE_METHOD(name);
    SCENE_METHOD(set_name);
    SCENE_METHOD(category);
    SCENE_METHOD(set_category);
    SCENE_METHOD(transform);
    SCENE_METHOD(world_transform);
    SCENE_METHOD(set_transform);
    SCENE_METHOD(is_moving);
    SCENE_METHOD(set_moving);
    SCENE_METHOD(is_hidden);
    SCENE_METHOD(set_hidden);
    SCENE_METHOD(visibility);
    SCENE_METHOD(set_visibility);
    SCENE_METHOD(attributes);
    SCENE_METHOD(set_attributes);
    SCENE_METHOD(set_mesh);
    SCENE_METHOD(mesh_parts);
    SCENE_METHOD(set_mesh_parts);
    SCENE_METHOD(mesh_name);
    SCENE_METHOD(set_mesh_name);
    SCENE_METHOD(assign_material);
    SCENE_METHOD(add_decal);
    SCENE_METHOD(decals);
    SCENE_METHOD(remove_decals);
    module.quick("scene_instances", instances);
    SCENE_METHOD(set_instances);
    SCENE_METHOD(set_instance);
    SCENE_METHOD(deformer);
    SCENE_METHOD(set_deformer);
    module.quick("scene_add_mesh_keys", add_mesh_keys);
    SCENE_METHOD(light);
    SCENE_METHOD(set_light);
    SCENE_METHOD(camera);
    SCENE_METHOD(set_camera);
}

void bind_scene_materials(Module& module) {
    SCENE_METHOD(add_material);
    SCENE_METHOD(materials);
    SCENE_METHOD(find_material);
    SCENE_METHOD(material);
    SCENE_METHOD(set_material);
    SCENE_METHOD(material_name);
    SCENE_METHOD(set_material_name);
    SCENE_METHOD(remove_material);
    module.quick("scene_material_aov_ids", material_aov_ids);
    SCENE_METHOD(variants);
    SCENE_METHOD(add_variant);
    SCENE_METHOD(variant);
    SCENE_METHOD(set_variant);
}

void bind_whole_scene(Module& module) {
    module.handle<SharedScene>();
    module.quick(
        "scene_new", +[] { return std::make_shared<Scene>(); });
    module.quick(
        "scene_copy", +[](const SharedScene& scene) { return scene; });
    module.slow("scene_load", load_scene);
    module.slow("scene_save", save_scene);
    module.slow("pack", pack_scene);
    module.slow("pack_quickly", pack_quickly);
    SCENE_METHOD(extensions);
    SCENE_METHOD(source_files);
    SCENE_METHOD(settings);
    SCENE_METHOD(set_settings);
    SCENE_METHOD(exposure);
    SCENE_METHOD(set_exposure);
    SCENE_METHOD(tonemap);
    SCENE_METHOD(set_tonemap);
    SCENE_METHOD(bounds);
    SCENE_METHOD(view);
    SCENE_METHOD(set_view);
    SCENE_METHOD(sky);
    SCENE_METHOD(set_sky);
    SCENE_METHOD(set_framing);
    SCENE_METHOD(set_shadow_ground);
    SCENE_METHOD(shadow_ground);
    SCENE_METHOD(background);
    SCENE_METHOD(set_background);
    module.quick("scene_apply_staging", apply_staging);
    SCENE_METHOD(fog);
    SCENE_METHOD(set_fog);
    SCENE_METHOD(animations);
    SCENE_METHOD(add_animation);
    SCENE_METHOD(animation);
    SCENE_METHOD(remove_animation);
    SCENE_METHOD(pose);
    SCENE_METHOD(set_pose);
    module.quick("sky_studio", static_cast<Sky (*)(Studio)>(Sky::studio));
    module.quick("sky_which_studio", &Sky::which_studio);
}

} // namespace

void complete_load_options(void* options) {
    attach_log<LoadOptions>(options);
    std::filesystem::path& interpreter = static_cast<LoadOptions*>(options)->python;
    const nb::object running = nb::borrow(PySys_GetObject("executable"));
    // NOLINTNEXTLINE(concurrency-mt-unsafe): Python changes the environment only under the GIL, which is held
    if (interpreter.empty() && std::getenv("ANGARA_PYTHON") == nullptr && running && !running.is_none())
        interpreter = read<std::filesystem::path>(Value{running});
}

void bind_scenes(Module& module) {
    add_light_records();
    add_decal_record();
    add_loading_records();
    add_animation_records();
    add_object_records();
    bind_profiles(module);
    bind_geometry(module);
    bind_objects(module);
    bind_scene_materials(module);
    bind_whole_scene(module);
}

} // namespace angara::python
