#include "dataset/option_checks.h"

#include <cmath>
#include <limits>

#include "base/error.h"
#include "dataset/lighting.h"

namespace angara::engine {
namespace {

constexpr double largest = std::numeric_limits<float>::max();

void check_interval(std::string_view what, const Interval& given, double low = -largest, double high = largest) {
    if (!(low <= given.low && given.low <= given.high && given.high <= high))
        fail(ErrorKind::input, "{} is {}:{}; it must rise, from {:.3g} to {:.3g} at most", what, given.low, given.high,
             low, high);
}

/// A cast can give it any value.
template <typename Enum>
void check_enum(std::string_view what, Enum value, Enum last) {
    if (value < Enum{} || value > last) fail(ErrorKind::input, "{} is no {}", static_cast<int>(value), what);
}

void check_orbit(const OrbitOptions& orbit) {
    check_interval("the elevation", orbit.elevation, -90, 90);
    check_interval("the azimuth", orbit.azimuth);
    if (const Point at = orbit.target.value_or(Point{}); !std::isfinite(at.x + at.y + at.z))
        fail(ErrorKind::input, "the cameras' target is not finite");
    if (orbit.distance) check_interval("the distance", *orbit.distance, std::numeric_limits<double>::min());
}

void check_variation(const LightVariation& light) {
    for (const double tint : {light.sky_tint, light.lamp_tint}) {
        if (!(tint >= 0 && tint <= 1)) fail(ErrorKind::input, "a tint is {}; it must be from 0 to 1", tint);
    }
    check_interval("the sky's rotation", light.sky_rotation);
    check_interval("the sky's strength", light.sky_strength, 0);
    check_interval("the lamps' strength", light.lamp_strength, 0);
}

void check_categories(const std::vector<std::string>& names) {
    std::set<std::string_view> seen;
    for (const std::string& name : names) {
        if (name.empty()) fail(ErrorKind::input, "category {} has no name", seen.size() + 1);
        if (!seen.insert(name).second) fail(ErrorKind::input, "the category \"{}\" is listed twice", name);
    }
}

bool is_default(const OrbitOptions& orbit) {
    const auto ends = [](const OrbitOptions& of) {
        return std::array{of.elevation.low, of.elevation.high, of.azimuth.low, of.azimuth.high};
    };
    return ends(orbit) == ends({}) && !orbit.target && !orbit.distance;
}

} // namespace

void check_ranges(const DatasetOptions& options) {
    constexpr std::size_t most = DatasetOptions::max_views;
    if (options.folder.empty()) fail(ErrorKind::input, "a data set needs a folder");
    if (options.poses.empty() && (options.views == 0 || options.views > most))
        fail(ErrorKind::input, "a data set needs poses, or from 1 to {} random views", most);
    if (options.shard >= options.shards || options.shards > most)
        fail(ErrorKind::input, "there is no shard {} of {}; they count from 0", options.shard, options.shards);
    if (options.extension != ".png" && options.extension != ".jpg" && options.extension != ".exr")
        fail(ErrorKind::input, "the colour's extension is \"{}\"; use .png, .jpg or .exr", options.extension);
    check_orbit(options.orbit);
    check_variation(options.variation);
    check_enum("level of instances", options.instances, DatasetInstances::model);
    for (const DatasetProduct product : options.products)
        check_enum("product of a data set", product, DatasetProduct::sheet);
    check_categories(options.categories);
    if (options.intrinsics) {
        const auto [fx, fy, cx, cy] = *options.intrinsics;
        if (!(fx > 0 && fy > 0 && std::isfinite(fx + fy + cx + cy)))
            fail(ErrorKind::input, "the intrinsics must be finite, and the focal lengths above 0");
    }
}

void check_for_arrangements(const DatasetOptions& options) {
    const auto refuse_if = [](bool is_given, std::string_view what, std::string_view reason) {
        if (is_given) fail(ErrorKind::input, "a data set of arrangements takes no {}: {}", what, reason);
    };
    const char* cameras = "the options of the arrangements choose the cameras";
    refuse_if(!options.poses.empty(), "poses", cameras);
    refuse_if(!is_default(options.orbit), "orbit", cameras);
    refuse_if(options.intrinsics || options.fov, "intrinsics or field of view", cameras);
    refuse_if(changes_sky(options.variation) || changes_lamps(options.variation), "variation of the light",
              "the options of the arrangements choose the light");
    refuse_if(options.variant.has_value(), "variant", "the models keep their own materials, or get random ones");
    refuse_if(options.normalize, "normalisation", "the options of the arrangements choose the models' sizes");
    refuse_if(options.seed_by_name, "seed by name", "it has no name");
    refuse_if(options.instances == DatasetInstances::category || options.instances == DatasetInstances::group,
              "level of instances", "each placed model is one");
}

} // namespace angara::engine
