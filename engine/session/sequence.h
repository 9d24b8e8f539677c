#pragma once

#include "session/shot.h"

namespace angara::engine {

/// Both ends are included.
struct FrameRange {
    int first = 0, last = 0, step = 1;

    int count() const { return (last - first) / step + 1; }
};

/// Which frames to make of a file.
struct SequenceOptions {
    std::optional<FrameRange> frames;
    double fps = 24;
    /// As for `pose_scene`.
    std::optional<std::string> animation;
    /// Without `frames`, all of `animation` rather than its frame 0.
    bool whole_animation = false;
    /// A fraction of a frame.
    double shutter = 0;
    /// The views of a full turn, of which `frames` may choose some. Only a named animation plays with it.
    std::optional<int> turntable;
    /// The names or paths of the nodes that turn, while all else stays. Without any, the whole model turns.
    std::vector<std::string> turned;
    /// A name, or "all".
    std::optional<std::string> variant;

    bool has_frames() const { return frames || animation || turntable; }
};

/// The frames of one file, in each variant. What a frame holds does not depend on which others are chosen.
class Sequence {
public:
    /// Throws an input error.
    Sequence(const std::filesystem::path& path, const ImportOptions& import, const Overrides& overrides,
             SequenceOptions options);

    const FrameRange& frames() const { return frames_; }
    /// At least one; empty for the file's own materials.
    const std::vector<std::optional<std::string>>& variants() const { return variants_; }
    const std::set<std::string>& contents() const { return shot_.contents; }
    bool relit() const { return shot_.relit; }
    const OutputOptions& output() const { return shot_.output; }

    Scene scene(int frame, const std::optional<std::string>& variant) const;
    RenderSettings settings(int frame) const;

private:
    void choose_frames();
    void lay_ground(const Scene& model, const Log& log);
    void choose_variants(const Log& log);
    Scene scene_at(double frame, const std::optional<std::string>& variant) const;
    const Scene& subject(const Scene& scene) const { return envelope_ ? *envelope_ : scene; }

    const SequenceOptions options_;
    const Aim aim_;
    const bool plays_;
    Shot shot_;
    FrameRange frames_;
    std::vector<std::optional<std::string>> variants_;
    /// What one framing must show, where the model moves.
    std::optional<Scene> envelope_;
    std::vector<std::uint32_t> turned_;
    dvec3 pivot_{0};
};

} // namespace angara::engine
