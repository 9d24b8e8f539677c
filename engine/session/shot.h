#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>

#include "angara/setting_overrides.h"
#include "image/output.h"
#include "import/import.h"
#include "scene/staging.h"
#include "scene/studio.h"

namespace angara::engine {

struct SkyOverrides {
    /// Replaces the scene's sky with one radiance, a map's file or a studio.
    std::variant<std::monostate, vec3, std::filesystem::path, Studio> source;
    /// Multiplies whichever sky there is.
    std::optional<float> strength;
    /// Radians.
    std::optional<float> rotation;
};

/// What a user says beside the file. Whatever is set wins over the file.
struct Overrides {
    SettingOverrides settings;
    /// Lays a shadow catcher under the model, and hides the sky.
    bool shadow_ground = false;
    /// Whether cameras will stand all around the model. The product studio, which has a front, is then not chosen.
    bool seen_from_all_sides = false;

    std::optional<std::string> camera;
    Aim aim;
    SkyOverrides sky;

    std::optional<float> exposure;
    std::optional<Tonemap> tonemap;
    /// It hides the sky too.
    std::optional<vec3> background;
    /// It hides the sky too.
    bool transparent_glass = false;
    std::optional<float> shadow_strength;
    bool half = false;
    std::optional<std::string> compression;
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
};

OutputOptions overridden(OutputOptions output, const Overrides& overrides);

/// Imports a file and applies the overrides. A scene that does not light itself gets a studio, and one without a size
/// the aspect of its camera. The scene has a view only if the file has a camera, and neither `overrides.aim` nor the
/// ground is applied: framing depends on the final size, and is left to `aim_camera`. Throws an input error.
Shot load_unaimed_shot(const std::filesystem::path& path, const ImportOptions& options, const Overrides& overrides);

/// After a change of the aim or the ground: gives the shot the studio and the tone mapping that loading would have.
void restage_studio(Shot& shot, const Overrides& overrides);

/// A ground hides the sky, and a format without alpha then lies on white: on black, a shadow would not show.
inline void set_ground_look(Shot& shot) {
    shot.settings.transparent = true;
    shot.output.backdrop = vec3{1};
}

/// What to give `aim_camera` as the subject, for a `model` of this scene: with its shadow, where that is to be framed.
Scene framed_subject(const Scene& model, const Scene& scene, const Overrides& overrides);

/// Width over height.
inline double aspect_of(const RenderSettings& settings) { return 1.0 * settings.width / settings.height; }

} // namespace angara::engine
