#include "viewer/logic/scene_files.h"

#include <algorithm>
#include <fstream>
#include <iterator>

#include <fmt/core.h>

#include "angara/error.h"
#include "angara/inspection.h"
#include "viewer/logic/vectors.h"

namespace angara::viewer {
namespace {

namespace fs = std::filesystem;

/// With boxes around all the places that the model takes while it turns.
Scene with_room_to_turn(Scene scene) {
    const std::optional<Box> box = scene.bounds();
    if (!box) return scene;
    const dvec3 low = to_glm(box->low), high = to_glm(box->high);
    // A box needs three sides, also around a flat model.
    const Mesh crate = Mesh::box(from_glm(vec3{glm::max(high - low, 1e-4 * glm::distance(low, high))}));
    const Transform centre = Transform::translation(from_glm(0.5 * (low + high)));
    for (int degrees = 0; degrees < 180; degrees += 10)
        scene.add_mesh("", crate, {}, centre * Transform::rotation({0, 1, 0}, degrees));
    return scene;
}

void show_first_frame(Scene& scene, const OpenOptions& options) {
    const SequenceOptions& sequence = options.sequence;
    const Pose first = first_pose(scene, sequence);
    const bool plays = sequence.animation || (sequence.frames && !sequence.turntable);
    if (plays && inspect_frames(scene).value_or(FrameSummary{}).is_read_by_frame) {
        if (const LogCallback& log = options.given.load.log)
            log(LogLevel::warning, "this file is read frame by frame, so only `angara render` can play it");
    } else if (plays && (sequence.animation || !scene.animations().empty())) {
        scene.set_pose(first);
    } else if (std::optional<Pose> own = scene.pose()) {
        if (sequence.forces_fps) own->fps = first.fps;
        if (sequence.shutter > 0) own->shutter = first.shutter;
        scene.set_pose(own);
    }
}

void fix_framing(Scene& scene, const OpenOptions& options) {
    const bool has_ground = scene.shadow_ground();
    // A ground makes the settings transparent, which must not outlast it.
    Scene bare = scene;
    bare.set_shadow_ground(false);
    RenderSettings settings = options.given.settings.applied_to(bare.settings());
    settings.transparent |= options.look.transparent_glass;

    const std::size_t objects = scene.objects_without_paths().size();
    SaveOptions look = options.look;
    look.ocio.reset();
    for (std::optional<std::string>* name : {&look.ocio_display, &look.ocio_view, &look.ocio_look}) name->reset();
    std::optional<Scene> turning;
    if (options.sequence.turntable && options.sequence.turned.empty()) turning = with_room_to_turn(scene);
    scene.apply_staging(settings, look, options.given.load.log);
    // The file's own camera stays where it is.
    if (const ObjectId view = scene.view().value(); turning && view != bare.view()) {
        turning->apply_staging(settings, look);
        const ObjectId wider = turning->view().value();
        scene.set_transform(view, turning->transform(wider));
        scene.set_camera(view, turning->camera(wider).value());
    }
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

Pose first_pose(const Scene& scene, const SequenceOptions& sequence) {
    const FrameSummary own = inspect_frames(scene).value_or(FrameSummary{});
    const double fps = sequence.forces_fps ? sequence.fps : own.fps;
    return {sequence.frames ? sequence.frames->first / fps : own.start, sequence.animation.value_or(""),
            sequence.shutter, fps};
}

Scene read_scene(const fs::path& file, const OpenOptions& options) {
    Scene scene = options.given.read(file).scene;
    if (!options.variant.empty()) scene.set_variant(options.variant);
    show_first_frame(scene, options);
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
