// From a file to a scene that can be edited, and back.
#pragma once

#include "angara/scene.h"
#include "common/options.h"

namespace angara::viewer {

/// What a user says beside a scene's file. Whatever is set wins over the file.
struct OpenOptions {
    cli::SceneOptions given;
    SaveOptions look;
    /// A set of materials; empty for the file's own.
    std::string variant;
    /// Its first frame is shown, and a framing leaves room for its turntable.
    SequenceOptions sequence;
};

/// The first of the frames that `angara render` would play with these options.
Pose first_pose(const Scene& scene, const SequenceOptions& sequence);

/// Its framing has become a camera. A shadow ground stays an option, so that it follows the model and is never framed.
Scene read_scene(const std::filesystem::path& file, const OpenOptions& options);

/// Writes a scene file. Where the changes cannot be written as text, the whole scene goes to an archive beside it,
/// which the file includes. Returns what the user should know about that, or nothing. Throws as `Scene::save` does.
std::string write_scene(const Scene& scene, const std::filesystem::path& target);

} // namespace angara::viewer
