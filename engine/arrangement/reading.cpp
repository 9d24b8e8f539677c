#include "arrangement/reading.h"

#include "arrangement/model.h"
#include "arrangement/rng.h"
#include "image/decode.h"
#include "image/shrink.h"
#include "import/formats.h"
#include "scene/pose.h"
#include "scene/variants.h"

namespace angara::engine::arrangement {

namespace fs = std::filesystem;

SkyMap measured_sky(std::shared_ptr<const Bitmap> bitmap) {
    double irradiance = 0;
    for (int y = 0; y < (bitmap->height + 1) / 2; ++y) {
        double sum = 0;
        for (int x = 0; x < bitmap->width; ++x) {
            const float grey = luminance(vec3{bitmap->texel(x, y)});
            sum += bitmap->type == SampleType::float32 ? grey : srgb_to_linear(grey);
        }
        const auto cap = [&](int row) { return std::pow(std::sin(pi * std::min(0.5, 1.0 * row / bitmap->height)), 2); };
        irradiance += pi * (cap(y + 1) - cap(y)) * sum / bitmap->width;
    }
    return {std::move(bitmap), irradiance};
}

Reading<Scene> read_model_file(const fs::path& file, const ImportOptions& options) {
    ImportedScene imported = import_scene(file, options);
    Scene& scene = imported.scene;
    if (!imported.variant.empty()) apply_variant(scene, imported.variant);
    remove_hidden(scene);
    if (imported.pose) apply_pose(scene, imported.pose->time, animation_of(*imported.pose));
    remove_switched_off(scene);
    strip_to_meshes(scene);
    const std::uint64_t bytes = memory_of(scene);
    return {std::move(scene), bytes, std::move(imported.files), std::move(imported.contents)};
}

Reading<TextureSet> read_texture_files(const TextureFiles& files, const ImportOptions& options) {
    const SourceFile source{files.color, options};
    const int longest = options.max_texture_size.value_or(1024);
    std::uint64_t bytes = 0;
    const auto read = [&](const fs::path& file, Content content) -> std::shared_ptr<const Bitmap> {
        if (file.empty()) return nullptr;
        DecodedBitmap decoded = decode_bitmap(source.read(file), file.string(),
                                              content == Content::color ? BitmapUse::color : BitmapUse::data);
        if (decoded.is_reinterpreted) source.note_correction(1, reinterpreted_reason);
        Bitmap& bitmap = decoded.bitmap;
        if (std::max(bitmap.width, bitmap.height) > longest) bitmap = shrink(bitmap, longest, content);
        bytes += bitmap.samples.size();
        return std::make_shared<const Bitmap>(std::move(bitmap));
    };
    const TextureSet set{read(files.color, Content::color), read(files.roughness, Content::data),
                         read(files.normal, Content::data)};
    return {set, bytes, source.files(), source.contents()};
}

Reading<SkyMap> read_sky_file(const fs::path& file, const ImportOptions& options) {
    const SourceFile source{file, options};
    const SkyMap sky = measured_sky(read_sky_map(source));
    if (!(sky.irradiance > 1e-12)) fail(ErrorKind::input, "{}: it is black above the horizon", file.string());
    return {sky, sky.bitmap->samples.size(), source.files(), source.contents()};
}

} // namespace angara::engine::arrangement
