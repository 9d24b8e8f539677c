#pragma once

#include "angara/sequence.h"
#include "session/shot.h"

namespace angara::engine {

/// A moment of an animation.
struct StillPose {
    double time = 0;
    std::optional<std::string> animation;
    /// As in `SequenceOptions`.
    double fps = 24, shutter = 0;
};

/// What is done to a scene at rest for each of its frames.
struct Showing {
    /// A still moves through it, and a turntable holds it. Frames that play an animation replace it.
    std::optional<StillPose> pose;
    /// Nodes whose lamps go only once the scene is posed, since an animation may drive them.
    std::vector<std::uint32_t> hidden_lamps;
};

/// The frames of one scene, in each variant. What a frame holds does not depend on which others are chosen.
class Sequence {
public:
    /// The shot is not yet aimed; `overrides` give the aim and the ground. Throws an input error.
    Sequence(Shot shot, const Overrides& overrides, SequenceOptions options, const Log& log, Showing showing = {});

    const FrameRange& frames() const { return frames_; }
    /// At least one; empty for the file's own materials.
    const std::vector<std::optional<std::string>>& variants() const { return variants_; }
    const std::set<std::string>& contents() const { return shot_.contents; }
    bool relit() const { return shot_.relit; }
    const OutputOptions& output() const { return shot_.output; }

    Scene scene(int frame, const std::optional<std::string>& variant) const;
    RenderSettings settings(int frame) const;

private:
    void take_pose(const StillPose& pose);
    void choose_frames();
    void lay_ground(const Scene& model, const Log& log);
    void choose_variants(const Log& log);
    Scene scene_at(double frame, const std::optional<std::string>& variant) const;
    const Scene& subject(const Scene& scene) const { return envelope_ ? *envelope_ : scene; }

    SequenceOptions options_;
    Aim aim_;
    bool plays_;
    /// Of frame 0, in seconds.
    double start_time_ = 0;
    std::vector<std::uint32_t> hidden_lamps_;
    Shot shot_;
    FrameRange frames_;
    std::vector<std::optional<std::string>> variants_;
    /// What one framing must show, where the model moves.
    std::optional<Scene> envelope_;
    std::vector<std::uint32_t> turned_;
    dvec3 pivot_{0};
};

} // namespace angara::engine
