#pragma once

#include <filesystem>

#include "image/tonemap.h"
#include "import/import.h"

namespace angara::engine {

/// A scene and the way to render it, after a user's changes.
struct EditedScene {
    /// What `import_scene` gave, with any value changed. Its nodes and materials keep their names. New ones may be
    /// cameras, lamps, simple shapes, copies and whole models. A bitmap that no model holds is the studio sky, or has
    /// its file's path as its name, as those of `import_sky_map` do.
    Scene scene;
    RenderSettings settings;
    float exposure = 0;
    Tonemap tonemap = Tonemap::neutral;
    std::optional<Pose> pose;
    std::optional<vec3> background;
    bool shadow_ground = false;
    /// Where nodes were removed: the index that each of the others had before.
    std::vector<std::uint32_t> first_places;
    /// Among them are those of the models that were placed in it.
    std::vector<std::filesystem::path> files;
    std::string variant;
};

/// Writes a scene file that renders as `edited` does, bit for bit, without any option. It includes `source`, which was
/// imported with `options`, and holds what differs from it. Where `target` is `source` itself, its text stays, but for
/// the keys "import" and "edits", and for new shapes and models at the end of "objects". It reads `source` again, so it
/// takes about as long as the import did.
///
/// Throws an input error for what a scene file cannot say, or where `source` no longer has the same objects, and an
/// output error. `target` is then as it was.
void save_scene_file(const std::filesystem::path& target, const std::filesystem::path& source,
                     const ImportOptions& options, const EditedScene& edited);

} // namespace angara::engine
