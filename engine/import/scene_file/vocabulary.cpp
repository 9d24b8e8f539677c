#include "import/scene_file/vocabulary.h"

#include "angara/principled_volume.h"
#include "angara/subdivision.h"
#include "scene/fields.h"
#include "scene/lamp_emission.h"
#include "scene/node_table.h"
#include "scene/visibility.h"

namespace angara::engine::scene_file {
namespace {

Names operator+(Names first, const Names& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

template <typename Table>
Names keys_of(const Table& table) {
    Names keys;
    for (const FieldInfo& field : table) {
        if (field.in_scene_files) keys.push_back(field.name);
    }
    return keys;
}

Names texture_keys() {
    return {"texture",     "part",      "srgb",      "decode_first", "uv_set", "uv_scale",
            "uv_rotation", "uv_offset", "uv_matrix", "wrap",         "filter"};
}

Names parameter_keys(MapParameter parameter) {
    switch (parameter) {
    case MapParameter::value: return {"value"};
    case MapParameter::texture: return texture_keys();
    case MapParameter::image: {
        Names keys = texture_keys();
        std::erase(keys, "part");
        return keys;
    }
    case MapParameter::attribute: return {"name"};
    case MapParameter::uv_set: return {"uv_set"};
    case MapParameter::space: return {"space"};
    case MapParameter::shuffle: return {"components"};
    case MapParameter::matrix: return {"matrix"};
    case MapParameter::none: break;
    }
    return {};
}

std::map<std::string, Names> make_vocabulary() {
    const Names medium = keys_of(medium_fields) + Names{"color", "distance"};
    const Names placed{"position", "rotation", "scale", "look_at", "up",         "matrix",    "light",
                       "camera",   "class",    "moves", "hidden",  "visibility", "attributes"};
    std::map<std::string, Names> words{
        {"scene",
         {"$schema", "version", "description", "render", "sky", "fog", "maps", "materials", "default_material",
          "objects", "include", "import", "edits", "pose", "decals"}},
        {"import", {"up", "scale", "light_units", "point_radius", "max_texture_size", "variants"}},
        {"axis", {"x", "y", "z"}},
        {"light_units", {"automatic", "uniform", "blender"}},
        {"edits",
         {"render", "sky", "fog", "objects", "materials", "meshes", "new_materials", "new_meshes", "new_objects",
          "pose", "decals"}},
        {"object_edit", placed + Names{"mesh", "decals"}},
        {"new_object", placed + Names{"name", "parent", "mesh", "plane", "opacities", "material"}},
        {"decal",
         {"object", "image", "position", "look_at", "width", "height", "up", "rotation", "depth", "opacity",
          "roughness", "metallic", "space", "matrix"}},
        {"new_material", {"name", "material"}},
        {"new_mesh", {"name", "copy", "materials"}},
        {"part_materials", {"material", "variants"}},
        {"render", keys_of(setting_fields) + Names{"exposure", "tonemap", "camera", "background", "ground", "variant"}},
        {"ground", {"none", "shadow"}},
        {"denoiser", {denoiser_names.begin(), denoiser_names.end()}},
        {"pixel_filter", {pixel_filter_names.begin(), pixel_filter_names.end()}},
        {"tonemap", {tonemap_names.begin(), tonemap_names.end()}},
        {"sky", keys_of(sky_fields) + Names{"intensity", "map", "daylight", "atmosphere", "studio", "graph"}},
        {"daylight", keys_of(daylight_fields)},
        {"atmosphere", keys_of(atmosphere_fields)},
        {"pose", keys_of(pose_fields)},
        {"medium", medium},
        {"fog", medium + Names{"bounds"}},

        {"object", placed + Names{"name", "shape", "model", "import", "material", "materials", "children",
                                  "subdivision", "displacement", "keys", "variant"}},
        {"subdivision", keys_of(subdivision_fields)},
        {"subdivision_scheme", {subdivision_scheme_names.begin(), subdivision_scheme_names.end()}},
        {"boundary_rule", {boundary_rule_names.begin(), boundary_rule_names.end()}},
        {"linear_uvs", {linear_uvs_names.begin(), linear_uvs_names.end()}},
        {"displacement", {"height", "vector", "space", "midlevel", "scale", "material"}},
        {"displacement_space", {"tangent", "object"}},
        {"camera", keys_of(camera_fields)},
        {"projection", {projection_names.begin(), projection_names.end()}},
        {"light_type", {light_type_names.begin(), light_type_names.end()}},
        {"shape_type",
         {"sphere", "box", "plane", "disc", "cylinder", "torus", "lathe", "backdrop", "mesh", "polygons", "volume",
          "curves", "points"}},
        {"shape.sphere", {"type", "radius", "segments"}},
        {"shape.box", {"type", "size", "rounding"}},
        {"shape.plane", {"type", "size"}},
        {"shape.disc", {"type", "radius", "segments"}},
        {"shape.cylinder", {"type", "radius", "top_radius", "height", "rounding", "segments"}},
        {"shape.torus", {"type", "radius", "tube_radius", "segments"}},
        {"shape.lathe", {"type", "profile", "rounding", "segments"}},
        {"shape.backdrop", {"type", "size", "rounding"}},
        {"shape.volume", {"type", "file", "size"}},
        {"shape.mesh", {"type", "positions", "triangles", "normals", "uvs", "colors", "attributes"}},
        {"shape.polygons",
         {"type", "positions", "faces", "normals", "uvs", "second_uvs", "colors", "attributes", "corner_attributes",
          "creases", "sharp_vertices"}},
        {"shape.curves", {"type", "positions", "radii", "strand_sizes", "basis", "uvs", "colors", "attributes"}},
        {"shape.points", {"type", "positions", "radii", "uvs", "colors", "attributes"}},
        {"curve_basis", {"catmull_rom", "linear", "b_spline"}},
        {"mesh_key", {"time", "positions", "normals"}},

        {"material", keys_of(material_fields) + Names{"interior", "surface", "volume"}},
        {"volume", keys_of(volume_fields)},
        {"alpha_mode", {alpha_mode_names.begin(), alpha_mode_names.end()}},
        {"texture", texture_keys() + Names{"factor", "offset"}},
        {"image", {"image"}},
        {"graph", {"maps", "output", "factor"}},
        {"part", {"rgb", "r", "g", "b", "a", "bump"}},
        {"wrap", {"repeat", "clamp", "mirror"}},
        {"texture_filter", {"linear", "nearest"}},
        {"space", {"object", "world"}},
    };
    for (std::size_t type = 0; type < light_type_names.size(); ++type) {
        Names& keys = words["light." + std::string{light_type_names[type]}];
        for (const FieldInfo& field : light_fields) {
            if (field.is_used_by(type)) keys.push_back(field.name);
        }
        if (takes_profile(static_cast<LightType>(type))) keys.emplace_back("ies");
        if (is_panel(static_cast<LightType>(type))) keys.emplace_back("texture");
    }
    for (const RayKindInfo& kind : ray_kinds) words["visibility"].push_back(kind.name);
    for (const InputInfo& input : material_inputs) words["material"].push_back(input.name);
    for (const MapOpInfo& op : node_table()) {
        words["node_type"].push_back(op.name);
        Names& keys = words["node." + std::string{op.name}] = Names{"node"} + parameter_keys(op.parameter);
        for (const MapOperandInfo& operand : op.operands) keys.push_back(operand.name);
        for (const MapOptionInfo& option : op.options) keys.push_back(option.name);
        for (const MapListInfo& list : op.lists) keys.push_back(list.name);
    }
    return words;
}

} // namespace

const std::map<std::string, Names>& vocabulary() {
    static const std::map<std::string, Names> words = make_vocabulary();
    return words;
}

} // namespace angara::engine::scene_file
