// How a model is presented: from where it is seen, under which sky, and on what ground.
#pragma once

#include <filesystem>
#include <optional>
#include <variant>

#include "angara/scene.h"

namespace angara {

/// Changes to the scene's view. Each may be given alone. Angles are in degrees.
struct Framing {
    /// Without `look_at`, the camera turns to the centre of the model. Without `look_from`, it turns where it stands.
    std::optional<Point> look_from, look_at;
    /// Vertical. It makes the projection a perspective.
    std::optional<double> fov;
    /// Without `focus_distance`, the focus lies on `look_at`, else where the camera had it, else on the model's centre.
    std::optional<float> aperture_radius, focus_distance;
    /// Above the horizon, and from +Z towards +X. These and `margin` frame the model even where it has a camera.
    std::optional<double> elevation, azimuth;
    /// The share of the frame's width and height that stays free on each side; less than a half.
    std::optional<float> margin;
};

/// The built-in skies: three soft boxes, and a white tent that shows a product in its own colours.
enum class Studio { general, product };

struct SkyOptions {
    /// Replaces the file's sky with one radiance, a map's file or a studio.
    std::variant<std::monostate, Vec3, std::filesystem::path, Studio> source;
    /// Multiplies whichever sky there is.
    std::optional<float> strength;
    /// Degrees, counter-clockwise from above.
    std::optional<double> rotation;
};

struct Staging {
    Framing framing;
    SkyOptions sky;
    /// Lays a shadow catcher under the model, and hides the sky. An unlit model then gets the product studio.
    bool shadow_ground = false;
    /// Whether cameras will stand all around the model, as a data set's do. The product studio has a front, and is then
    /// not chosen.
    bool seen_from_all_sides = false;
};

/// `Scene::load`, as the command line does it. The framing and the ground stay with the scene and its copies. They
/// depend on the picture's size and on the frames, so they are applied when it is rendered, and are not among its
/// objects.
Scene load_staged(const std::filesystem::path& path, const LoadOptions& options, const Staging& staging);

/// These stage any scene, in place of what it had, as `load_staged` does: a studio that loading chose changes and turns
/// with them, and so does a tone mapping that was never named. A sky from `Scene::set_sky` stays as it was given.
/// `Scene::settings` is transparent while there is a ground. They count as edits.
void set_framing(Scene& scene, const Framing& framing);
void set_shadow_ground(Scene& scene, bool has_ground);

} // namespace angara
