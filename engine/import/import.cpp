#include "import/import.h"

#include <algorithm>
#include <cstring>

#include "image/decode.h"
#include "image/letter_case.h"
#include "import/formats.h"
#include "import/repair.h"

namespace angara::engine {
namespace {

/// Before the extension is judged, since a missing file or a folder is the likelier mistake.
void check_is_file(const SourceFile& source) {
    const auto admitted = FileAccess{source.options().confine}.admit(source.path());
    if (!admitted && !source.options().confine.empty())
        fail(ErrorKind::input, "it leads outside {}, to which reading is confined", source.options().confine.string());
    std::error_code error;
    if (!std::filesystem::is_regular_file(admitted.value_or(""), error)) {
        fail(ErrorKind::input, "cannot read it: {}", error ? error.message() : "not a regular file");
    }
}

ImportedScene read_any(SourceFile& source) {
    const std::string extension = lower_case(source.path().extension().string());
    if (extension == ".gltf" || extension == ".glb") return {read_gltf(source)};
    if (extension == ".obj") return {read_obj(source)};
    if (extension == ".ply") return {read_ply(source)};
    for (const std::string_view known : {".fbx", ".dae", ".stl", ".3mf"}) {
        if (extension == known) return {read_with_assimp(source)};
    }
    fail(ErrorKind::input, "unknown format; give a .glb, .gltf, .obj, .fbx, .dae, .ply, .stl, .3mf or .json file");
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

bool is_scene_file(const std::filesystem::path& path) {
    const std::string extension = lower_case(path.extension().string());
    return extension == ".json" || extension == ".jsonc";
}

ImportedScene read_model(SourceFile& source) {
    ImportedScene imported = read_any(source);
    complete(imported.scene);
    return imported;
}

ImportedScene import_scene(const std::filesystem::path& path, const ImportOptions& options) {
    return within(path.string(), [&] {
        SourceFile source{path, options};
        check_is_file(source);
        ImportedScene imported = is_scene_file(path) ? read_scene_file(source) : read_model(source);
        source.report_ignored();
        imported.files = source.files();
        imported.contents = source.contents();
        imported.ignored = source.ignored();
        return imported;
    });
}

std::shared_ptr<const Bitmap> import_sky_map(const std::filesystem::path& path, const ImportOptions& options) {
    return read_sky_map({path, options});
}

std::shared_ptr<const Bitmap> read_sky_map(const SourceFile& source) {
    const std::filesystem::path& path = source.path();
    DecodedBitmap decoded = decode_bitmap(source.read(), path.string());
    if (const std::size_t bad = decoded.repaired_texels + blacken_negative_texels(decoded.bitmap); bad > 0) {
        within(path.string(),
               [&] { source.warn(fmt::format("{} texels are negative or not finite, and count as black", bad)); });
    }
    return std::make_shared<const Bitmap>(std::move(decoded.bitmap));
}

} // namespace angara::engine
