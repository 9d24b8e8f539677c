// Assimp 5.2 aborts, crashes, hangs or allocates without bound on some damaged files, so it runs in angara-reader.
#include <algorithm>
#include <map>
#include <numbers>

#include "base/isolated.h"
#include "base/text.h"
#include "import/assimp/model_wire.h"
#include "import/bitmap_loader.h"
#include "import/classic_material.h"
#include "import/formats.h"
#include "import/text_encoding.h"

namespace angara::engine {

namespace assimp {
namespace {

/// Well above what whole files take, of which 3MF takes most: its XML is zipped.
Allowance allowance_for(std::uint64_t file_size) {
    constexpr std::uint64_t mebibyte = 1 << 20, gibibyte = 1 << 30;
    return {gibibyte + 256 * file_size, 5 + 4 * file_size / mebibyte};
}

Model run_reader(const SourceFile& source) {
    const std::string extension = lower_case(source.path().extension().string());
    const auto format =
        static_cast<Format>(std::find(extensions.begin(), extensions.end(), extension) - extensions.begin());
    std::string bytes = source.read();
    if (bytes.empty()) fail(ErrorKind::input, "the file is empty");
    if (format == Format::fbx) bytes = decode_text(std::move(bytes));
    if (format == Format::dae) bytes = normalise_dae(std::move(bytes));
    if (format == Format::stl) bytes = normalise_stl(std::move(bytes));
    const ReaderRequest request{
        "assimp", {extension, source.options().scale ? "scaled" : ""}, allowance_for(bytes.size())};
    return ReaderPool{}.run<Model>(request, bytes);
}

Material build_material(const MaterialRecord& record, const Model& model, BitmapLoader& bitmaps) {
    std::map<Slot, std::optional<Texture>> maps;
    for (const MapRecord& map : record.maps) {
        maps[map.slot].emplace(map.texture).bitmap =
            map.image ? bitmaps.from_bytes(map.name, model.images.at(*map.image)) : bitmaps.from_file(map.name);
    }
    const auto scalar = [&](Slot slot, std::optional<float> value) -> std::optional<InputSource> {
        if (InputSource map{vec3{1}, maps[slot], TexelPart::r}; has_bitmap(map)) return map;
        return value ? std::optional{InputSource{vec3{*value}}} : std::nullopt;
    };

    const MaterialRecord::Values& values = record.values;
    ClassicMaterial classic{utf8_name(record.name), {values.diffuse, maps[Slot::diffuse]}};
    // In these formats a map takes the colour's place.
    if (has_bitmap(classic.diffuse)) classic.diffuse.factor = vec3{1};
    if (values.has_highlight) classic.specular = {values.specular, maps[Slot::specular]};
    classic.emission = {values.emission, maps[Slot::emission]};
    classic.opacity = {vec3{values.opacity}, maps[Slot::opacity], TexelPart::r};
    classic.shininess = values.shininess;
    classic.metallic = scalar(Slot::metallic, values.metallic);
    classic.roughness = scalar(Slot::roughness, values.roughness);
    classic.normal_map = maps[Slot::normal];
    classic.bump_map = maps[Slot::bump];
    if (!classic.normal_map) classic.bump_strength = values.bump_strength;
    Material material = to_material(classic);
    material.double_sided = values.double_sided;
    return material;
}

/// Nodes with the same parts share a mesh.
void add_nodes(Model& model, const dmat4& frame, Scene& scene) {
    std::vector<std::shared_ptr<const Geometry>> geometries;
    geometries.reserve(model.parts.size());
    for (PartRecord& part : model.parts) geometries.push_back(std::make_shared<Geometry>(std::move(part.geometry)));

    std::map<std::vector<std::uint32_t>, std::uint32_t> meshes;
    for (NodeRecord& record : model.nodes) {
        Node& node = scene.nodes.emplace_back(std::move(record.node));
        node.name = utf8_name(node.name);
        if (!node.parent) node.transform = frame * node.transform;
        std::erase_if(record.parts, [&](std::uint32_t part) { return geometries.at(part)->triangles.empty(); });
        if (record.parts.empty()) continue;
        const auto [entry, is_new] = meshes.try_emplace(record.parts, scene.meshes.size());
        node.mesh = entry->second;
        if (!is_new) continue;
        Mesh& mesh = scene.meshes.emplace_back(Mesh{utf8_name(model.parts[record.parts[0]].name)});
        for (const std::uint32_t part : record.parts)
            mesh.parts.push_back({geometries[part], model.parts[part].material});
    }
}

/// These formats' lamps are OpenGL's, which do not fade: a colour of 1 shows a white surface as white. Each is given
/// the intensity that does so at the model's centre. Only Blender writes far higher colours, and means watts.
void give_lamps_units(Scene& scene) {
    constexpr float pi = std::numbers::pi_v<float>, least_watts = 10;
    if (scene.lights.empty()) return;
    const Bounds bounds = scene_bounds(scene);
    const std::vector<dmat4> to_world = world_transforms(scene);
    for (std::size_t i = 0; i < scene.nodes.size() && !bounds.empty(); ++i) {
        if (!scene.nodes[i].light) continue;
        Light& light = scene.lights.at(*scene.nodes[i].light);
        if (light.type == LightType::sun) continue;
        const float distance =
            std::max(glm::distance(vec3{to_world[i][3]}, bounds.centre()), glm::length(bounds.size()) / 4);
        const vec3 given = emission_of(light);
        set_emission(light, given * (max_component(given) < least_watts ? pi * distance * distance : 1 / (4 * pi)));
    }
}

} // namespace
} // namespace assimp

Scene read_with_assimp(SourceFile& source) {
    assimp::Model model = assimp::run_reader(source);
    for (const std::string& feature : model.ignored) source.ignore(feature);
    Scene scene;
    BitmapLoader bitmaps{source};
    for (const auto& record : model.materials)
        scene.materials.push_back(assimp::build_material(record, model, bitmaps));
    assimp::add_nodes(model, unstated_frame(source, model.stated), scene);
    if (scene.meshes.empty()) source.warn("it has no faces");
    scene.cameras = std::move(model.cameras);
    scene.lights = std::move(model.lights);
    assimp::give_lamps_units(scene);
    bitmaps.finish(scene);
    for (Material& material : scene.materials) infer_texture_parts(material);
    return scene;
}

} // namespace angara::engine
