#include "import/import.h"

#include <algorithm>
#include <cstring>

#include "image/decode.h"
#include "image/letter_case.h"
#include "import/formats.h"

namespace angara::engine {
namespace {

ImportedScene read_any(SourceFile& source) {
    const auto admitted = FileAccess{source.options().confine}.admit(source.path());
    if (!admitted && !source.options().confine.empty())
        fail(ErrorKind::input, "it leads outside {}, to which reading is confined", source.options().confine.string());
    std::error_code error;
    if (!std::filesystem::is_regular_file(admitted.value_or(""), error)) {
        fail(ErrorKind::input, "cannot read it: {}", error ? error.message() : "not a regular file");
    }
    const std::string extension = lower_case(source.path().extension().string());
    if (extension == ".gltf" || extension == ".glb") return {read_gltf(source)};
    if (extension == ".obj") return {read_obj(source)};
    if (extension == ".ply") return {read_ply(source)};
    if (extension == ".json") return read_scene_file(source);
    for (const std::string_view known : {".fbx", ".dae", ".stl", ".3mf"}) {
        if (extension == known) return {read_with_assimp(source)};
    }
    fail(ErrorKind::input, "unknown format; give a .glb, .gltf, .obj, .fbx, .dae, .ply, .stl, .3mf or .json file");
}

/// The default material is grey, and would darken the colours of a scan.
void show_vertex_colors(Scene& scene) {
    const auto white = static_cast<std::uint32_t>(scene.materials.size());
    for (Mesh& mesh : scene.meshes) {
        for (MeshPart& part : mesh.parts) {
            if (part.material || part.geometry->colors.empty()) continue;
            if (scene.materials.size() == white) scene.materials.push_back(matte_material("vertex colours", vec3{1}));
            part.material = white;
        }
    }
}

void view_first_camera(Scene& scene) {
    for (std::uint32_t i = 0; i < scene.nodes.size() && !scene.view; ++i) {
        if (scene.nodes[i].camera) scene.view = i;
    }
}

/// Returns how many there were.
std::size_t blacken_negative_texels(Bitmap& bitmap) {
    if (bitmap.type != SampleType::float32) return 0;
    const std::size_t texel_size = bitmap.channels * sizeof(float);
    std::size_t count = 0;
    for (std::size_t offset = 0; offset < bitmap.samples.size(); offset += texel_size) {
        vec4 texel{0};
        std::memcpy(&texel, &bitmap.samples[offset], texel_size);
        if (max_component(-vec3{texel}) <= 0) continue;
        std::memset(&bitmap.samples[offset], 0, texel_size);
        ++count;
    }
    return count;
}

} // namespace

ImportedScene import_scene(const std::filesystem::path& path, const ImportOptions& options) {
    return within(path.string(), [&] {
        SourceFile source{path, options};
        ImportedScene imported = read_any(source);
        show_vertex_colors(imported.scene);
        view_first_camera(imported.scene);
        validate(imported.scene);
        source.report_ignored();
        imported.files = source.files();
        imported.ignored = source.ignored();
        return imported;
    });
}

std::shared_ptr<const Bitmap> import_sky_map(const std::filesystem::path& path, const ImportOptions& options) {
    const SourceFile source{path, options};
    DecodedBitmap decoded = decode_bitmap(source.read(), path.string());
    if (const std::size_t bad = decoded.repaired_texels + blacken_negative_texels(decoded.bitmap); bad > 0) {
        within(path.string(),
               [&] { source.warn(fmt::format("{} texels are negative or not finite, and count as black", bad)); });
    }
    return std::make_shared<const Bitmap>(std::move(decoded.bitmap));
}

} // namespace angara::engine
