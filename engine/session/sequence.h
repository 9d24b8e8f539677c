#pragma once

#include "angara/sequence.h"
#include "session/shot.h"

namespace angara::engine {

bool has_motion_vectors(const RenderSettings& settings);

/// The frames of one scene, in each variant. What a frame holds does not depend on which others are chosen.
class Sequence {
public:
    /// The shot is not yet aimed. A still moves through its pose, and a turntable holds it; frames that play an
    /// animation replace it. Throws an input error.
    Sequence(Shot shot, const Staging& staging, SequenceOptions options, const Log& log);

    const FrameRange& frames() const { return frames_; }
    /// At least one; empty for the file's own materials.
    const std::vector<std::optional<std::string>>& variants() const { return variants_; }
    const std::set<std::string>& contents() const { return shot_.contents; }
    bool plays() const { return plays_; }
    bool relit() const { return shot_.relit; }
    const OutputOptions& output() const { return shot_.output; }
    double fps() const { return options_.fps; }

    Scene scene(int frame, const std::optional<std::string>& variant) const;
    RenderSettings settings(int frame) const;

private:
    class FileFrames;

    /// Takes the rate and the frames of a file that has its own, and reads each frame by itself where it must.
    void follow_file(const FileFrame& file, const Staging& staging, const Log& log);
    void take_pose(const Pose& pose);
    void choose_frames();
    void lay_ground(const Scene& model, const Log& log);
    void choose_variants(const Log& log);
    /// `offset` frames from `frame`, with the objects that are switched on in that frame.
    Scene scene_at(int frame, const std::optional<std::string>& variant, double offset = 0) const;
    const Scene& subject(const Scene& scene) const { return envelope_ ? *envelope_ : scene; }

    SequenceOptions options_;
    Framing aim_;
    bool plays_;
    /// Of frame 0, in seconds.
    double start_time_ = 0;
    Shot shot_;
    FrameRange frames_;
    std::vector<std::optional<std::string>> variants_;
    /// What one framing must show, where the model moves.
    std::optional<Scene> envelope_;
    std::vector<std::uint32_t> turned_;
    dvec3 pivot_{0};
    /// Where each frame is read from the file.
    std::shared_ptr<FileFrames> file_frames_;
};

} // namespace angara::engine
