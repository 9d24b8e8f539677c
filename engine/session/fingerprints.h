// What tells one scene or build from another, for checkpoints and for ranks that share a frame.
#pragma once

#include "film/checkpoint.h"
#include "session/sequence.h"

namespace angara::engine {

/// The digests of a sequence's frames. Neither depends on where the files lie.
class SceneFingerprint {
public:
    /// The options are those that the files were loaded with.
    SceneFingerprint(const std::set<std::string>& contents, const ImportOptions& import, const Overrides& overrides,
                     const SequenceOptions& sequence);

    /// Of what all frames share.
    std::string of_files() const;
    SceneDigests of_frame(const CompiledScene& scene, int frame, const std::optional<std::string>& variant) const;

private:
    std::string source_, reading_;
};

/// Of a shot's `contents`, those that are files.
std::set<std::string> file_contents(std::set<std::string> contents);
/// A digest of the others, as for `SceneDigests::reading`.
std::string reading_digest(const std::set<std::string>& contents);

/// Of what the kernels read.
std::string compiled_digest(const CompiledScene& scene);

/// The version, and a digest of the kernels.
std::string build_name();

} // namespace angara::engine
