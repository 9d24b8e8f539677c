#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "angara/setting_overrides.h"
#include "image/output.h"
#include "import/import.h"
#include "scene/staging.h"
#include "scene/studio.h"

namespace angara::engine {

/// What a user says beside the file. Whatever is set wins over the file.
struct Overrides {
    SettingOverrides settings;
    Staging staging;
    std::optional<std::string> camera;
};

/// Why a shot has a studio for its sky, where neither its file nor an edit gave it one.
enum class StudioReason { none, asked_for, first_light };

/// All that decides a picture's files.
struct Shot {
    Scene scene;
    RenderSettings settings;
    OutputOptions output;
    /// Every file that was read for it.
    std::vector<std::filesystem::path> files;
    /// What those files hold that is not rendered.
    std::vector<std::string> ignored;
    /// As in `ImportedScene`, with the sky map of the overrides.
    std::set<std::string> contents;
    /// Whether the sky that was chosen for it differs from the one of picture revision 0.
    bool relit = false;
    /// Whether its sky is a studio that is to be turned with the view, once there is one.
    bool sky_follows_view = false;
    StudioReason studio_reason = StudioReason::none;
    /// Whether its tone mapping was named, and so stays when the studio changes.
    bool has_named_tonemap = false;
    /// How the scene is shown. It is at rest, and has its parts' own materials.
    std::optional<Pose> pose;
    std::string variant;
    /// With it, `read_frame` gives its other frames, where it still is as its file says.
    std::optional<FileFrame> frame;
    std::function<Shot(int number, const Playback&)> read_frame;
    VariantSets variant_sets;
    /// Whether its file asks for a shadow ground. Whoever keeps its staging adds that there.
    bool has_own_ground = false;
};

/// Gives its scene the variant, and takes away what is hidden.
void show_at_rest(Shot& shot);
/// The same, and freezes it in its pose.
void show_posed(Shot& shot);

/// Imports a file and applies the overrides. A scene that does not light itself gets a studio, and one without a size
/// the aspect of its camera. The scene has a view only if the file has a camera, and neither the framing nor the
/// ground is applied: framing depends on the final size, and is left to `aim_camera`. Throws an input error.
Shot load_unaimed_shot(const std::filesystem::path& path, const ImportOptions& options, const Overrides& overrides);

/// After a change of the framing or the ground: gives the shot the studio that loading would have.
void restage_studio(Shot& shot, const Staging& staging);

/// Replaces the sky, and with it a tone mapping that was never named.
void change_sky(Shot& shot, std::optional<Sky> sky);

/// A ground hides the sky, and a format without alpha then lies on white: on black, a shadow would not show.
inline void set_ground_look(Shot& shot) {
    shot.settings.transparent = true;
    shot.output.backdrop = vec3{1};
}

/// Whether the camera or the ground may follow from the whole of an animation, rather than from one pose.
bool is_staged_around_model(const Scene& scene, const Staging& staging);

/// Whether the framing must show the model's shadow too.
bool frames_shadow(const Scene& scene, const Staging& staging);

/// Aims the camera, turns a studio with it, and lays the ground. Returns false where that cannot be laid.
bool aim_shot(Shot& shot, const Staging& staging, const Subject& model);
void warn_of_no_ground(const Log& log);

/// Width over height.
inline double aspect_of(const RenderSettings& settings) { return 1.0 * settings.width / settings.height; }

} // namespace angara::engine
