#include "library/bitmap_files.h"

#include "library/scene_state.h"
#include "scene/ies_profile.h"
#include "scene/texture_uses.h"

namespace angara::detail {
namespace {

/// A deleter, which is where a shared pointer keeps what all its copies know.
struct LoadedBitmap {
    std::shared_ptr<const engine::Bitmap> owner;
    std::filesystem::path file;

    void operator()(const engine::Bitmap* /*bitmap*/) { owner.reset(); }
};

} // namespace

std::shared_ptr<const engine::Bitmap> with_file(std::shared_ptr<const engine::Bitmap> bitmap,
                                                const std::filesystem::path& file) {
    const engine::Bitmap* const address = bitmap.get();
    return {address, LoadedBitmap{std::move(bitmap), std::filesystem::absolute(file)}};
}

std::set<std::filesystem::path> input_files(const Scene& scene) {
    const SceneState& state = Access::state(scene);
    const engine::Scene& model = state.shot.scene;
    std::set<std::filesystem::path> files{state.absolute_files.begin(), state.absolute_files.end()};
    const auto add = [&](const std::shared_ptr<const engine::Bitmap>& bitmap) {
        if (const auto* loaded = std::get_deleter<LoadedBitmap>(bitmap)) files.insert(loaded->file);
    };
    if (model.sky) add(engine::map_of(*model.sky));
    engine::for_each_texture(model, [&](const engine::Texture& texture) {
        add(texture.bitmap);
        for (const auto& [number, tile] : texture.bitmap->tiles) add(tile);
    });
    for (const Light& light : model.lights) {
        add(engine::texture_of(light));
        if (const auto profile = engine::profile_of(light); profile && !profile->file.empty())
            files.insert(profile->file);
    }
    return files;
}

} // namespace angara::detail
