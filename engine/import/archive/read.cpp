// Materials, lights, cameras, the sky, fog and the settings are read as in a scene file.
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "import/archive/archive.h"
#include "import/archive/reading.h"
#include "import/archive/zip.h"
#include "import/formats.h"
#include "import/model_frame.h"
#include "import/scene_file/at_place.h"
#include "import/scene_file/attributes.h"
#include "import/scene_file/decals.h"
#include "import/scene_file/objects.h"
#include "import/scene_file/settings.h"
#include "import/scene_file/values.h"
#include "scene/volume.h"

namespace angara::engine {
namespace archive {
namespace {

constexpr std::uint64_t max_text_size = std::uint64_t{256} << 20;

void check_root(const Json& root) {
    if (root["version"].integer(1, std::numeric_limits<int>::max()) > format_version) {
        root["version"].refuse(
            fmt::format("this release reads archives up to version {}; use a newer one", format_version));
    }
    root.allow_keys({"version", "render", "sky", "fog", "view", "variants", "materials", "default_material", "lights",
                     "cameras", "geometries", "meshes", "nodes", "rig", "backdrop", "pose"});
}

Material read_material(const Json& json, scene_file::Materials& materials) {
    json.allow_keys({"name", "material"});
    return materials.read(json["material"], {json["name"].text("")});
}

/// Adds the light or the camera that `json` holds under `key` to the scene's list.
void add_attachment(const Json& json, std::string_view key, scene_file::LampFiles& lamp_files, Scene& scene) {
    if (!json[key].is_object()) json[key].refuse("expected an object");
    Node holder{json["name"].text("")};
    scene_file::change_node(json, holder, lamp_files, scene);
}

void read_lights_and_cameras(const Json& root, const SourceFile& source, Scene& scene) {
    scene_file::LampFiles lamp_files{source};
    for (const Json& json : root["lights"].elements()) {
        json.allow_keys({"name", "light"});
        add_attachment(json, "light", lamp_files, scene);
    }
    for (const Json& json : root["cameras"].elements()) {
        json.allow_keys({"name", "camera", "aspect"});
        add_attachment(json, "camera", lamp_files, scene);
        if (json["aspect"]) scene.cameras.back().aspect = json["aspect"].number();
    }
}

Geometry read_volume(const Json& geometry, ArrayReader& arrays) {
    geometry.allow_keys({"volume"});
    const Json json = geometry["volume"];
    json.allow_keys({"size", "grids"});
    Volume volume{.size = scene_file::read_triple(json["size"], vec3{1})};
    for (const Json& member : json["grids"].members()) {
        member.allow_keys({"channels", "matrix", "background", "bricks", "values"});
        SparseGrid& grid = volume.grids[member.key()];
        grid = {static_cast<int>(member["channels"].integer(1, 3)), scene_file::read_matrix(member["matrix"]),
                scene_file::read_triple(member["background"], vec3{0})};
        arrays.read(member["bricks"], grid.bricks);
        arrays.read(member["values"], grid.values);
    }
    return scene_file::at_place(json, [&] { return volume_geometry(std::move(volume)); });
}

Mesh read_mesh(const Json& json, const Geometries& geometries, const Scene& scene) {
    json.allow_keys({"name", "parts"});
    Mesh mesh{json["name"].text("")};
    for (const Json& part : json["parts"].elements()) {
        part.allow_keys({"geometry", "material", "variants"});
        mesh.parts.push_back({geometries[read_index(part["geometry"], geometries.size())],
                              read_optional_index(part["material"], scene.materials.size())});
        for (const Json& choice : part["variants"].elements()) {
            choice.allow_keys({"variant", "material"});
            mesh.parts.back().variants.push_back({read_index(choice["variant"], scene.variants.size()),
                                                  read_index(choice["material"], scene.materials.size())});
        }
    }
    return mesh;
}

Node read_node(const Json& json, const Scene& scene, ArrayReader& arrays) {
    json.allow_keys({"name", "parent", "matrix", "last_row", "mesh", "light", "camera", "instances", "moves", "class",
                     "visibility", "attributes", "decals", "hidden", "switched_off", "skin_space"});
    Node node{json["name"].text(""), read_optional_index(json["parent"], scene.nodes.size())};
    if (json["matrix"]) node.transform = scene_file::read_matrix(json["matrix"]);
    const auto last_row = json["last_row"].vector<glm::dvec4>(glm::dvec4{0, 0, 0, 1});
    for (int column = 0; column < 4; ++column) node.transform[column].w = last_row[column];
    node.mesh = read_optional_index(json["mesh"], scene.meshes.size());
    node.light = read_optional_index(json["light"], scene.lights.size());
    node.camera = read_optional_index(json["camera"], scene.cameras.size());
    arrays.read(json["instances"], node.instances);
    node.moves = json["moves"].boolean(false);
    node.hidden = json["hidden"].boolean(false);
    node.switched_off = json["switched_off"].boolean(false);
    if (const Json space = json["skin_space"]) {
        space.allow_keys({"levels_up", "matrix"});
        node.skin_space = {read_index(space["levels_up"], scene.nodes.size() + 2),
                           scene_file::read_matrix(space["matrix"])};
    }
    node.category = json["class"].text("");
    scene_file::read_visibility(json["visibility"], node.visibility);
    node.attributes = arrays.read_attributes(json["attributes"]);
    return node;
}

/// With the geometries that only the rig uses.
void validate_all(Scene& scene, const Geometries& geometries) {
    Mesh& all = scene.meshes.emplace_back(Mesh{"at rest"});
    for (const auto& geometry : geometries) all.parts.push_back({geometry});
    validate(scene);
    scene.meshes.pop_back();
}

ImportedScene read_scene(const Json& root, const ZipReader& zip, SourceFile& source) {
    check_root(root);
    ImportedScene imported;
    Scene& scene = imported.scene;
    // Textures are decoded on other threads until `finish`.
    scene_file::Materials materials{Json{}, source, scene};
    for (const Json& json : root["materials"].elements()) materials.add(read_material(json, materials));
    imported.has_default_material = static_cast<bool>(root["default_material"]);
    if (imported.has_default_material) scene.default_material = read_material(root["default_material"], materials);
    for (const Json& name : root["variants"].elements()) scene.variants.push_back(name.text());
    read_lights_and_cameras(root, source, scene);

    ArrayReader arrays{zip.contains(arrays_entry) ? zip.read(arrays_entry, max_file_size) : ""};
    Geometries geometries;
    for (const Json& json : root["geometries"].elements())
        geometries.push_back(std::make_shared<const Geometry>(json["volume"] ? read_volume(json, arrays)
                                                                             : arrays.read_vertices<Geometry>(json)));
    for (const Json& json : root["meshes"].elements()) scene.meshes.push_back(read_mesh(json, geometries, scene));
    const Json nodes = root["nodes"];
    for (std::size_t i = 0; i < nodes.size(); ++i) scene.nodes.push_back(read_node(nodes.element(i), scene, arrays));
    scene.view = read_optional_index(root["view"], scene.nodes.size());

    // A camera's path would be looked up before the hierarchy's size is checked.
    if (const Json camera = root["render"]["camera"]) camera.refuse("an archive names its camera's node in \"view\"");
    scene_file::read_settings(root, root["maps"], source, imported);
    imported.backdrop = scene_file::read_color(root["backdrop"], vec3{0});
    if (max_component(imported.backdrop) > 1) root["backdrop"].refuse("its values must be from 0 to 1");
    materials.finish();
    validate_all(scene, geometries);
    scene_file::read_decals_of_nodes(nodes, source, scene);
    if (root["rig"]) scene.rig = std::make_shared<const Rig>(read_rig(root["rig"], scene, geometries, arrays));
    return imported;
}

} // namespace
} // namespace archive

bool is_archive(const std::filesystem::path& path) { return lower_case(path.extension().string()) == ".angara"; }

ImportedScene decode_archive(std::string bytes, const SourceFile& source) {
    const auto zip = std::make_shared<const ZipReader>(std::move(bytes));
    const nlohmann::json document = parse_json(zip->read(archive::scene_entry, archive::max_text_size));
    SourceFile entries = source.inside(zip);
    return archive::read_scene(Json{document}, *zip, entries);
}

ImportedScene read_archive(SourceFile& source) {
    // For its warnings: an archive is in metres, with Y up.
    unstated_frame(source, {.up = true, .unit = true});
    return decode_archive(source.read(), source);
}

} // namespace angara::engine
