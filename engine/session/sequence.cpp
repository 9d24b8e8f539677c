#include "session/sequence.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numbers>
#include <utility>

#include "base/error.h"
#include "base/printable.h"
#include "render/renderer.h"
#include "scene/ground.h"
#include "scene/motion.h"
#include "scene/pose.h"
#include "scene/turntable.h"
#include "scene/variants.h"

namespace angara::engine {

bool has_motion_vectors(const RenderSettings& settings) {
    return std::ranges::any_of(settings.aovs, [](const std::string& aov) { return aov == "motion" || aov == "all"; });
}

/// Each frame is a still of its own. The last one is kept, since a checkpoint asks for it twice.
class Sequence::FileFrames {
public:
    FileFrames(Shot loaded, Staging staging, SequenceOptions options, Log log)
        : loaded_(std::move(loaded)), staging_(std::move(staging)), options_(std::move(options)), log_(std::move(log)),
          warned_(loaded_.frame.value().warnings.begin(), loaded_.frame.value().warnings.end()) {}

    Scene scene(int frame, const std::optional<std::string>& variant) {
        const std::lock_guard lock{mutex_};
        const bool is_blurred = loaded_.frame.value().kind == FileFrame::Kind::blurred;
        if (!still_ || number_ != frame) {
            Shot shot = is_blurred && frame == loaded_.frame.value().number ? loaded_ : read(frame);
            shot.settings = loaded_.settings;
            shot.frame.reset();
            SequenceOptions options;
            if (!is_blurred) {
                options = options_;
                options.frames = {frame, frame};
                options.variant.reset();
            }
            still_.emplace(std::move(shot), staging_, std::move(options), log_);
            number_ = frame;
        }
        return still_->scene(is_blurred ? 0 : frame, variant);
    }

private:
    Shot read(int frame) {
        const bool with_motion = options_.shutter > 0 || has_motion_vectors(loaded_.settings);
        Shot shot = loaded_.read_frame(frame, {options_.fps, with_motion});
        const FileFrame found = shot.frame.value_or(FileFrame{});
        for (const std::string& warning : found.warnings) {
            if (warned_.insert(warning).second) log_.warn("frame {}: {}", frame, printable_line(warning));
        }
        return shot;
    }

    const Shot loaded_;
    const Staging staging_;
    const SequenceOptions options_;
    const Log log_;
    std::mutex mutex_;
    std::set<std::string> warned_;
    int number_ = 0;
    std::optional<Sequence> still_;
};

Sequence::Sequence(Shot shot, const Staging& staging, SequenceOptions options, const Log& log)
    : options_(std::move(options)), aim_(staging.framing),
      plays_(options_.animation || (options_.frames && !options_.turntable)), shot_(std::move(shot)) {
    validate(shot_.settings);
    if (shot_.frame && plays_) follow_file(*shot_.frame, staging, log);
    if (options_.variant) shot_.variant.clear();
    show_at_rest(shot_);
    choose_frames();
    if (shot_.pose && !plays_) take_pose(*shot_.pose);
    if (!plays_) remove_switched_off(shot_.scene);
    choose_variants(log);

    const Scene& scene = shot_.scene;
    // An envelope takes many poses, and the file's own camera has no use for one.
    if (!is_staged_around_model(scene, staging) && !options_.turntable) return;
    if (!options_.turned.empty()) turned_ = find_nodes(scene, options_.turned);
    Scene model = turned_.empty() ? scene : only_nodes(scene, turned_);
    if (!turned_.empty() && scene_bounds(model).empty())
        fail(ErrorKind::input, "\"{}\" has no mesh to turn", options_.turned.front());
    const bool moves = plays_ && !list_animations(scene).empty();
    if (moves) model = animation_envelope(model, options_.animation);
    if (!moves && !options_.turntable && !staging.shadow_ground) return;

    if (!options_.turntable) {
        envelope_ = frames_shadow(scene, staging) ? with_room_for_shadow(model) : model;
    } else {
        if (const Bounds bounds = scene_bounds(model); !bounds.empty()) pivot_ = bounds.centre();
        // Only a ground that fades around the model must know whether the model turns on it.
        const bool ground_hugs_model = turned_.empty() && studio_of(scene.sky) == Studio::product;
        if (!ground_hugs_model) model = turning_envelope(model, pivot_);
        envelope_ = frames_shadow(scene, staging) ? with_room_for_shadow(model) : model;
        if (ground_hugs_model) envelope_ = turning_envelope(*envelope_, pivot_);
    }
    if (staging.shadow_ground) lay_ground(model, log);
}

void Sequence::follow_file(const FileFrame& file, const Staging& staging, const Log& log) {
    if (file.kind == FileFrame::Kind::blurred) {
        if (!options_.frames) return;
        if (options_.shutter > 0) log.warn("a .blend file has its own motion blur, so --shutter is not applied to it");
        options_.fps = file.fps;
    } else {
        if (!options_.forces_fps && options_.fps == SequenceOptions{}.fps) options_.fps = file.fps;
        // For the digests, since the options alone do not tell.
        shot_.contents.insert(fmt::format("--fps {}", options_.fps));
        if (!options_.frames && !options_.turntable) {
            const auto frame_at = [&](double seconds) {
                return static_cast<int>(
                    std::clamp<double>(std::round(seconds * options_.fps), -FrameRange::limit, FrameRange::limit));
            };
            options_.frames = {frame_at(file.start), frame_at(options_.whole_animation ? file.end : file.start)};
        }
        if (file.kind == FileFrame::Kind::whole) return;
    }
    if (!shot_.read_frame)
        fail(ErrorKind::input, "the frames of this file are read one by one, so an edited scene has only its own");
    if (file.kind == FileFrame::Kind::single && !shot_.scene.view && !staging.framing.look_at)
        log.write(LogLevel::notice, "Each frame is framed by itself; --look-from and --look-at hold the camera still");
    file_frames_ = std::make_shared<FileFrames>(shot_, staging, options_, log);
}

void Sequence::take_pose(const Pose& pose) {
    if (options_.turntable) {
        apply_pose(shot_.scene, pose.time, animation_of(pose));
        return;
    }
    plays_ = true;
    start_time_ = pose.time;
    options_.animation = animation_of(pose);
    options_.fps = pose.fps;
    options_.shutter = pose.shutter;
}

/// It is laid once, so that frames share its triangles, and is no part of what they frame.
void Sequence::lay_ground(const Scene& model, const Log& log) {
    Scene first = scene_at(0, {});
    if (!add_shadow_ground(first, model)) {
        warn_of_no_ground(log);
        return;
    }
    const std::optional<std::uint32_t> view = std::exchange(shot_.scene.view, {});
    add_shadow_ground(shot_.scene, model);
    shot_.scene.view = view;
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

Scene Sequence::scene_at(int frame, const std::optional<std::string>& variant, double offset) const {
    const auto time_of = [&](double number) { return start_time_ + number / options_.fps; };
    Scene scene =
        plays_ ? pose_scene(shot_.scene, time_of(frame + offset), options_.animation, time_of(frame)) : shot_.scene;
    if (variant) apply_variant(scene, *variant);
    aim_camera(scene, aim_, aspect_of(shot_.settings), subject(scene));
    if (shot_.sky_follows_view) turn_sky_with_view(scene);
    if (!options_.turntable) return scene;
    const double angle = 2 * std::numbers::pi * (frame + offset) / *options_.turntable;
    if (turned_.empty()) {
        turn_table(scene, pivot_, angle);
    } else {
        turn_nodes(scene, turned_, pivot_, angle);
    }
    return scene;
}

Scene Sequence::scene(int frame, const std::optional<std::string>& variant) const {
    if (file_frames_) return file_frames_->scene(frame, variant);
    Scene scene = scene_at(frame, variant);
    const bool with_vectors = has_motion_vectors(shot_.settings);
    if ((plays_ || options_.turntable) && (with_vectors || options_.shutter > 0))
        add_motion(
            scene, [&](double offset) { return scene_at(frame, variant, offset); }, options_.shutter, with_vectors);
    return scene;
}

RenderSettings Sequence::settings(int frame) const {
    RenderSettings settings = shot_.settings;
    if (file_frames_ && shot_.frame.value().kind == FileFrame::Kind::blurred)
        frame = shot_.frame.value().varies_seed ? frame - shot_.frame.value().number : 0;
    // A large odd step, so that neighbouring seeds share no frame's noise.
    settings.seed += 0x9e3779b9U * static_cast<std::uint32_t>(frame);
    return settings;
}

} // namespace angara::engine
