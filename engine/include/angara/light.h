// Colours are linear Rec. 709, and angles are in degrees.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "angara/bitmap.h"
#include "angara/ies_profile.h"
#include "angara/material_types.h"
#include "angara/transform.h"

namespace angara {

enum class LightType { point, spot, sun, rectangle, disc, sphere };

/// A lamp at its object's origin that shines down the object's -Z axis.
struct Light {
    LightType type = LightType::point;
    /// Their product is a point's or spot's radiant intensity, a sun's irradiance, and the others' radiance.
    Vec3 color{1, 1, 1};
    float intensity = 1;
    /// By default 0 for a point or spot, and 0.5 for a disc or sphere.
    std::optional<float> radius;
    /// Rectangle: along X and Y.
    Vec2 size{1, 1};
    /// Spot: from the axis.
    double inner_angle = 0, outer_angle = 45;
    /// Sun: its diameter.
    double angle = 0;
    /// Whether the camera sees a lamp that has a size.
    bool visible = false;
    /// For the AOV "light-groups".
    std::string light_group;
    /// Its own, as in glTF. Where empty, it gets its object's.
    std::string name;
    /// In kelvin. A black body's colour, of luminance 1, multiplies `color`.
    std::optional<float> temperature;
    /// Point, spot and sphere: it multiplies the emission in each direction, and is 1 where it is greatest.
    std::optional<IesProfile> ies;
    /// Whether the profile multiplies the emission by its candela instead.
    bool ies_in_candela = false;
    /// Rectangle and disc: it multiplies the radiance. +X is its right and +Y its top. Integer samples are sRGB.
    std::optional<Bitmap> texture;
    /// Rectangle and disc: the full angle of the cone that each point shines into. It does not change the power.
    double spread = 180;
    /// Whether it lights diffuse reflection, other reflection, and what surfaces let through.
    bool visible_to_diffuse = true, visible_to_glossy = true, visible_to_transmission = true;
    /// Without it, its light passes through every object.
    bool casts_shadows = true;
    /// Point and spot: with a radius, it is a disc that faces what it lights, and not a sphere.
    bool soft_falloff = false;
};

/// The built-in skies: three soft boxes, and a white tent that shows a product in its own colours.
enum class Studio { general, product };

/// A clear sky with its sun.
struct Daylight {
    /// Towards the sun.
    Vec3 sun_direction{0.5f, 0.7071f, 0.5f};
    /// Haze, from 1 to 10.
    float turbidity = 3;
    Vec3 ground_albedo{0.3f, 0.3f, 0.3f};
};

/// Blender's physical sky and its sun, with the parameters and the radiance of its Sky Texture node.
struct Atmosphere {
    /// Without it, the single scattering ("Nishita") model.
    bool multiple_scattering = true;
    /// Above the horizon, and from -Z towards +X.
    double sun_elevation = 15, sun_rotation = 0;
    /// Without it, the sun lights only the air.
    bool sun_disc = true;
    /// The disc's diameter, which does not change its light, and a factor for that light.
    double sun_size = 0.545;
    float sun_intensity = 1;
    /// Of the viewer, in metres above the sea.
    float altitude = 100;
    /// 1 is usual.
    float air_density = 1, aerosol_density = 1, ozone_density = 1;
};

struct InputMap;

/// A graph that gives the sky's radiance in each direction. It never changes, and copies share it.
class SkyGraph {
public:
    /// Throws an input error for a graph that is not valid.
    SkyGraph(const InputMap& map); // NOLINT(google-explicit-constructor)

    InputMap input_map() const;

    /// Whether they are copies of one.
    bool operator==(const SkyGraph& other) const { return state_ == other.state_; }

private:
    friend struct detail::Access;
    SkyGraph() = default;
    std::shared_ptr<const engine::InputMap> state_;
};

/// The light from infinitely far away: `color`, times the map, the daylight or the atmosphere if it has one.
struct Sky {
    Vec3 color{1, 1, 1};
    /// Equirectangular, with +Y at the top and +X in the centre. Integer samples are sRGB.
    std::optional<Bitmap> map;
    std::optional<Daylight> daylight;
    /// About +Y, counter-clockwise from above.
    double rotation = 0;
    std::string light_group;
    std::optional<Atmosphere> atmosphere;
    /// It takes the place of those three, which its "sky" node reads.
    std::optional<SkyGraph> graph;

    /// The soft boxes that a file without any light gets.
    static Sky studio();
    static Sky studio(Studio which);
    /// Nothing unless its map is a studio's.
    std::optional<Studio> which_studio() const;
};

/// A medium that fills the space outside solids, within a box.
struct Fog {
    Medium medium;
    /// Without it, the box around all meshes, the lamps and the camera.
    std::optional<Box> bounds;
};

} // namespace angara
