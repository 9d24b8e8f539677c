#include <set>

#include "base/text.h"
#include "import/classic_material.h"
#include "import/formats.h"
#include "import/model_frame.h"
#include "import/obj/lines.h"
#include "import/obj/mtl.h"
#include "import/obj/statements.h"
#include "import/text_encoding.h"

namespace angara::engine {
namespace obj {
namespace {

/// One `mtllib` may name several files, and a name may hold spaces: it ends with a word that ends in ".mtl".
std::vector<std::string_view> split_library_names(std::string_view text) {
    std::vector<std::string_view> names;
    for (const char* start = text.data(); !text.empty();) {
        const std::string_view word = take_word(text);
        const std::string lower = lower_case(std::string{word});
        if (!lower.ends_with(".mtl") && !lower.ends_with(".mtl\"") && !text.empty()) continue;
        names.emplace_back(start, word.data() + word.size());
        start = text.data();
    }
    return names;
}

std::vector<std::filesystem::path> locate_libraries(const Content& content, SourceFile& source) {
    std::vector<std::filesystem::path> paths;
    std::set<std::string_view> seen;
    std::vector<std::string> missing;
    for (const std::string& line : content.libraries) {
        for (const std::string_view name : split_library_names(line)) {
            if (!seen.insert(name).second) continue;
            if (const auto path = locate_in_any_encoding(source, name)) {
                paths.push_back(*path);
            } else {
                missing.push_back(utf8_name(name));
            }
        }
    }
    // People rename a model together with its library, and the name inside stays.
    std::string remedy = "put it beside the model";
    if (paths.empty() && content.material_names.size() > 1) {
        if (const auto namesake = source.locate(source.path().stem().string() + ".mtl")) {
            paths.push_back(*namesake);
            remedy = fmt::format("\"{}\" is used in its place", namesake->filename().string());
        }
    }
    for (const std::string& name : missing)
        source.warn(fmt::format("material library \"{}\" is missing; {}", name, remedy));
    return paths;
}

/// Adds the materials that faces use. Returns, for each name, its index in the scene.
std::vector<std::optional<std::uint32_t>> add_materials(const Content& content, SourceFile& source,
                                                        BitmapLoader& bitmaps, Scene& scene) {
    Library library{source, bitmaps};
    const std::vector<std::filesystem::path> paths = locate_libraries(content, source);
    for (const std::filesystem::path& path : paths) library.read(path);

    std::vector<bool> used(content.material_names.size());
    for (const Object& object : content.objects) {
        for (const auto& part : object.faces) used[part.first] = true;
    }
    std::vector<std::optional<std::uint32_t>> indices(used.size());
    for (std::size_t i = 1; i < used.size(); ++i) {
        if (!used[i]) continue;
        const std::string& name = content.material_names[i];
        // Blender writes these two for faces without a material.
        const bool means_none = name == "(null)" || name == "None";
        if (std::optional<Material> material = library.make(name)) {
            indices[i] = scene.materials.size();
            scene.materials.push_back(std::move(*material));
        } else if (!means_none && (!paths.empty() || content.libraries.empty())) {
            source.warn(fmt::format("material \"{}\" is in no material library", name));
        }
    }
    return indices;
}

} // namespace
} // namespace obj

Scene read_obj(SourceFile& source) {
    obj::Content content = obj::read_statements(decode_text(source.read()), source);
    if (content.objects.empty()) source.warn("it has no faces");
    Scene scene;
    BitmapLoader bitmaps{source};
    const auto materials = obj::add_materials(content, source, bitmaps, scene);

    const dmat4 to_world = unstated_frame(source) * recentre_by_faces(content.mesh, source);
    for (const obj::Object& object : content.objects) {
        scene.nodes.push_back({.name = object.name, .transform = to_world, .mesh = scene.meshes.size()});
        Mesh& mesh = scene.meshes.emplace_back(Mesh{object.name});
        for (const auto& [material, faces] : object.faces) {
            const auto geometry = std::make_shared<Geometry>(build_geometry(content.mesh, faces));
            mesh.parts.push_back({geometry, materials[material]});
            if (!content.has_polypaint) continue;
            if (materials[material] && scene.materials[*materials[material]].source(Input::base_color).texture) {
                // A texture hides the paint in ZBrush, and is mostly baked from it.
                geometry->colors = {};
            } else {
                source.note_correction(1, "ZBrush's vertex colours are now read");
            }
        }
    }
    bitmaps.finish(scene);
    for (Material& material : scene.materials) infer_texture_parts(material);
    return scene;
}

} // namespace angara::engine
