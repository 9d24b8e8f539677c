#include "viewer/logic/scene_files.h"

#include <algorithm>
#include <fstream>
#include <iterator>

#include <fmt/core.h>

#include "angara/error.h"

namespace angara::viewer {
namespace {

namespace fs = std::filesystem;

void fix_framing(Scene& scene, const OpenOptions& options) {
    const bool has_ground = scene.shadow_ground();
    // A ground makes the settings transparent, which must not outlast it.
    Scene bare = scene;
    bare.set_shadow_ground(false);
    RenderSettings settings = options.settings.applied_to(bare.settings());
    settings.transparent |= options.look.transparent_glass;

    const std::size_t objects = scene.objects_without_paths().size();
    SaveOptions look = options.look;
    look.ocio.reset();
    for (std::optional<std::string>* name : {&look.ocio_display, &look.ocio_view, &look.ocio_look}) name->reset();
    scene.apply_staging(settings, look, options.load.log);
    if (const std::vector<ObjectDescription> all = scene.objects_without_paths();
        all.size() > objects && all.back().has_mesh) {
        const MaterialId catcher = scene.mesh_parts(all.back().id).front().material;
        scene.remove_object(all.back().id);
        scene.remove_material(catcher);
    }
    scene.set_settings(settings);
    scene.set_shadow_ground(has_ground);
}

bool is_source_of(const Scene& scene, const fs::path& file) {
    return std::ranges::any_of(scene.source_files(), [&](const fs::path& source) {
        std::error_code ignored;
        return fs::equivalent(source, file, ignored);
    });
}

bool mentions(const fs::path& file, const std::string& text) {
    std::ifstream stream{file};
    return std::string{std::istreambuf_iterator<char>{stream}, {}}.find(text) != std::string::npos;
}

std::string write_with_archive(Scene scene, const fs::path& target) {
    const fs::path archive = fs::path{target}.replace_extension(".parts.angara");
    std::string note = fmt::format("{} holds its objects; keep the two together", archive.filename().string());
    // Someone may have written that text.
    if (is_source_of(scene, target) && !mentions(target, archive.filename().string())) {
        const fs::path backup = fs::path{target} += ".bak";
        std::error_code error;
        fs::copy_file(target, backup, fs::copy_options::overwrite_existing, error);
        if (error) throw Error{ErrorKind::output, fmt::format("cannot write {}: {}", backup.string(), error.message())};
        note += fmt::format(". The old text is in {}", backup.filename().string());
    }
    // In an archive, the ground would become a mesh.
    const bool has_ground = scene.shadow_ground();
    scene.set_shadow_ground(false);
    scene.save(archive);
    Scene included = Scene::load(archive);
    included.set_shadow_ground(has_ground);
    included.save(target);
    return note;
}

} // namespace

Scene read_scene(const fs::path& file, const OpenOptions& options) {
    Scene scene = Scene::load(file, options.load, options.staging);
    if (options.drops_ground) scene.set_shadow_ground(false);
    if (options.settings.has("transparent")) scene.set_background(std::nullopt);
    if (!options.variant.empty()) scene.set_variant(options.variant);
    if (options.pose && (!scene.animations().empty() || !options.pose->animation.empty())) scene.set_pose(options.pose);
    fix_framing(scene, options);
    return scene;
}

std::string write_scene(const Scene& scene, const fs::path& target) {
    try {
        scene.save(target);
        return {};
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::input || target.extension() != ".json") throw;
    }
    return write_with_archive(scene, target);
}

} // namespace angara::viewer
