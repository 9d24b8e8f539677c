#include "api/sequence.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "base/error.h"
#include "render/renderer.h"
#include "scene/motion.h"
#include "scene/pose.h"
#include "scene/turntable.h"
#include "scene/variants.h"

namespace angara::engine {

Sequence::Sequence(const std::filesystem::path& path, const ImportOptions& import, const Overrides& overrides,
                   SequenceOptions options)
    : options_(std::move(options)), aim_(overrides.aim),
      plays_(options_.animation || (options_.frames && !options_.turntable)),
      shot_(load_unaimed_shot(path, import, overrides)) {
    validate(shot_.settings);
    choose_frames();
    choose_variants(import.log);

    Scene& scene = shot_.scene;
    // An envelope takes many poses, and the file's own camera has no use for one.
    const bool is_staged = !scene.view || aim_.elevation || aim_.look_from || aim_.aperture_radius ||
                           options_.turntable || overrides.shadow_ground;
    if (is_staged && plays_ && !list_animations(scene).empty())
        envelope_ = animation_envelope(scene, options_.animation);
    if (options_.turntable) {
        if (const Bounds bounds = scene_bounds(subject(scene)); !bounds.empty()) pivot_ = bounds.centre();
        envelope_ = turning_envelope(subject(scene), pivot_);
    }
    if (!overrides.shadow_ground) return;

    // The ground is laid once, so that frames share its triangles, and is no part of what they frame.
    if (!envelope_) envelope_ = scene;
    Scene first = scene_at(0, {});
    if (!add_shadow_ground(first, *envelope_)) {
        import.log.warn("there is no ground: it needs a model, and a camera above the model's lowest point");
        return;
    }
    const std::optional<std::uint32_t> view = std::exchange(scene.view, {});
    add_shadow_ground(scene, *envelope_);
    scene.view = view;
}

void Sequence::choose_frames() {
    const double duration = plays_ ? animation_duration(shot_.scene, options_.animation) : 0;
    if (options_.frames) {
        frames_ = *options_.frames;
    } else if (options_.turntable) {
        frames_.last = *options_.turntable - 1;
    } else if (options_.whole_animation) {
        // Key times are floats.
        frames_.last = static_cast<int>(std::clamp(duration * options_.fps + 1e-3, 0.0, 1e6));
    }
}

void Sequence::choose_variants(const Log& log) {
    if (options_.variant != "all") {
        variants_ = {options_.variant};
        // So that a wrong name is refused now.
        if (options_.variant) scene_at(0, options_.variant);
        return;
    }
    for (const std::string& name : shot_.scene.variants) {
        if (std::ranges::count(variants_, std::optional{name}) == 0) variants_.emplace_back(name);
    }
    if (variants_.empty()) {
        log.write(LogLevel::notice, "The scene has no variants; rendering it as it is");
        variants_.emplace_back();
    }
}

Scene Sequence::scene_at(double frame, const std::optional<std::string>& variant) const {
    Scene scene = plays_ ? pose_scene(shot_.scene, frame / options_.fps, options_.animation) : shot_.scene;
    if (variant) apply_variant(scene, *variant);
    aim_camera(scene, aim_, aspect_of(shot_.settings), subject(scene));
    if (options_.turntable) turn_table(scene, pivot_, 2 * std::numbers::pi * frame / *options_.turntable);
    return scene;
}

Scene Sequence::scene(int frame, const std::optional<std::string>& variant) const {
    Scene scene = scene_at(frame, variant);
    const auto is_motion = [](const std::string& aov) { return aov == "motion" || aov == "all"; };
    const bool with_vectors = std::ranges::any_of(shot_.settings.aovs, is_motion);
    if (options_.has_frames() && (with_vectors || options_.shutter > 0))
        add_motion(
            scene, [&](double offset) { return scene_at(frame + offset, variant); }, options_.shutter, with_vectors);
    return scene;
}

RenderSettings Sequence::settings(int frame) const {
    RenderSettings settings = shot_.settings;
    // A large odd step, so that neighbouring seeds share no frame's noise.
    settings.seed += 0x9e3779b9U * static_cast<std::uint32_t>(frame);
    return settings;
}

} // namespace angara::engine
