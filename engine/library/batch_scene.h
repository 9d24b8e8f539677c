#pragma once

#include "base/file_claims.h"
#include "library/scene_state.h"
#include "session/fingerprints.h"
#include "session/frame_runner.h"
#include "session/output_files.h"

namespace angara::engine {

class SceneController;

struct BatchFrame {
    /// Into the sequence's variants, and into that variant's frames.
    std::size_t variant = 0, place = 0;
    int number = 0;
};

/// One scene of a batch, loaded: its frames in all its variants, and their files.
class BatchScene {
public:
    /// Throws an input error. The plan and the controller must outlive it.
    BatchScene(const SceneAndSettings& loaded, const std::filesystem::path& name, const BatchPlan& plan,
               SceneController& controller, const Log& log);

    const Sequence& sequence() const { return sequence_; }
    std::size_t size() const { return sequence_.variants().size() * sequence_.frames().count(); }
    BatchFrame frame(std::size_t index) const;
    FrameFiles files(const BatchFrame& frame) const;

    /// Adds all that it reads and writes. Throws an input error for a clash, and an output error for a file that cannot
    /// be written.
    void claim_files(FileClaims& claims) const;

    /// With its scene and its settings alone.
    FrameTask compile(const BatchFrame& frame) const;
    /// Without the picture revision, which takes a while to find.
    FilmRecord record(const FrameTask& task, const BatchFrame& frame) const;
    PictureRevision revision(const FrameTask& task, const BatchFrame& frame) const;
    /// Equal in two processes that would render the same frames.
    std::string description() const;

private:
    Scene scene_of(const BatchFrame& frame) const;
    std::vector<View> views_of(std::size_t variant) const;

    const BatchPlan& plan_;
    SceneController& controller_;
    const std::string name_;
    const Sequence sequence_;
    const detail::Origin origin_;
    const std::set<std::filesystem::path> inputs_;
    const SceneFingerprint fingerprint_;
    /// For each variant, the AOVs that get files of their own.
    std::vector<std::vector<View>> views_;
};

} // namespace angara::engine
