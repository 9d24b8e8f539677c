#include "image/exr_color.h"

#include <algorithm>
#include <stdexcept>

#include <ImfChannelList.h>
#include <ImfChromaticities.h>
#include <ImfHeader.h>
#include <ImfStandardAttributes.h>
#include <glm/matrix.hpp>
#include <tbb/parallel_for.h>

#include "base/text.h"

namespace angara::engine {
namespace {

struct Definition {
    std::string_view interop_id;
    /// The x and y of red, green, blue and white.
    std::array<float, 8> xy;

    Imf::Chromaticities chromaticities() const {
        return {{xy[0], xy[1]}, {xy[2], xy[3]}, {xy[4], xy[5]}, {xy[6], xy[7]}};
    }
};

/// In the order of `ColorSpace`: ITU-R BT.709, ACES S-2014-004, SMPTE ST 2065-1, ITU-R BT.2020 and SMPTE EG 432-1.
constexpr std::array<Definition, color_space_names.size()> definitions{{
    {"lin_rec709_scene", {0.64f, 0.33f, 0.3f, 0.6f, 0.15f, 0.06f, 0.3127f, 0.329f}},
    {"lin_ap1_scene", {0.713f, 0.293f, 0.165f, 0.83f, 0.128f, 0.044f, 0.32168f, 0.33767f}},
    {"lin_ap0_scene", {0.7347f, 0.2653f, 0, 1, 0.0001f, -0.077f, 0.32168f, 0.33767f}},
    {"lin_rec2020_scene", {0.708f, 0.292f, 0.17f, 0.797f, 0.131f, 0.046f, 0.3127f, 0.329f}},
    {"lin_p3d65_scene", {0.68f, 0.32f, 0.265f, 0.69f, 0.15f, 0.06f, 0.3127f, 0.329f}},
}};

const Definition& definition_of(ColorSpace space) { return definitions.at(static_cast<std::size_t>(space)); }

/// Imath's rows are glm's columns.
glm::dmat3 to_xyz(const Imf::Chromaticities& chromaticities) {
    const Imath::M44f m = Imf::RGBtoXYZ(chromaticities, 1);
    return {m[0][0], m[0][1], m[0][2], m[1][0], m[1][1], m[1][2], m[2][0], m[2][1], m[2][2]};
}

/// Bradford's adaptation, as in ACES and in OpenEXR's own AcesInputFile. It maps XYZ to XYZ.
glm::dmat3 adaptation(const Imath::V2f& from, const Imath::V2f& to) {
    const glm::dmat3 to_cones{0.8951, -0.7502, 0.0389, 0.2664, 1.7135, -0.0685, -0.1614, 0.0367, 1.0296};
    const auto cones = [&](const Imath::V2d& white) {
        return to_cones * glm::dvec3{white.x, white.y, 1 - white.x - white.y} / white.y;
    };
    const glm::dvec3 gain = cones(to) / cones(from);
    return glm::inverse(to_cones) * glm::dmat3{gain.x, 0, 0, 0, gain.y, 0, 0, 0, gain.z} * to_cones;
}

glm::dmat3 conversion(const Imf::Chromaticities& from, const Imath::V2f& neutral) {
    const Imf::Chromaticities rec709;
    return glm::inverse(to_xyz(rec709)) * adaptation(neutral, rec709.white) * to_xyz(from);
}

glm::dmat3 conversion(const Definition& from) { return conversion(from.chromaticities(), from.chromaticities().white); }

/// False where either holds a NaN.
bool is_within(const glm::dmat3& a, const glm::dmat3& b, double distance) {
    const auto is_near = [&](int column) {
        return glm::all(glm::lessThan(glm::abs(a[column] - b[column]), glm::dvec3{distance}));
    };
    return is_near(0) && is_near(1) && is_near(2);
}

/// Programs round chromaticities, or take them from an ICC profile, where they are adapted to D50.
bool is_same(const glm::dmat3& a, const glm::dmat3& b) { return is_within(a, b, 2e-3); }

/// The colour that is to become grey.
Imath::V2f neutral_of(const Imf::Header& header) {
    if (Imf::hasAdoptedNeutral(header)) return Imf::adoptedNeutral(header);
    // These primaries say that the channels are X, Y and Z. Their white only scales them, and is no light's.
    const Imf::Chromaticities& stated = Imf::chromaticities(header);
    const bool is_xyz =
        stated.red == Imath::V2f{1, 0} && stated.green == Imath::V2f{0, 1} && stated.blue == Imath::V2f{0, 0};
    return is_xyz ? Imf::Chromaticities{}.white : stated.white;
}

std::optional<glm::dmat3> stated_conversion(const Imf::Header& header) {
    const auto* id = header.findTypedAttribute<Imf::StringAttribute>(interop_attribute);
    if (id != nullptr && id->value() == "data") return std::nullopt;
    if (Imf::hasChromaticities(header)) {
        try {
            return conversion(Imf::chromaticities(header), neutral_of(header));
        } catch (const std::invalid_argument&) {
            // Some programs write zeros.
            return std::nullopt;
        }
    }
    for (const Definition& known : definitions) {
        if (id != nullptr && id->value() == known.interop_id) return conversion(known);
    }
    return std::nullopt;
}

/// Angara's own data has other components than R, G and B, but for Cryptomatte. Other renderers' need not.
bool is_data_layer(std::string_view layer) {
    constexpr std::array<std::string_view, 16> names{"n",        "ng",       "normal",       "normals", "p",  "pref",
                                                     "position", "z",        "uv",           "depth",   "id", "motion",
                                                     "vector",   "velocity", "motionvector", "tangent"};
    const std::string name = lower_case(std::string{layer.substr(layer.rfind('.') + 1)});
    return name.starts_with("crypto") || name.starts_with("ucrypto") || std::ranges::count(names, name) > 0;
}

} // namespace

std::optional<glm::dmat3> to_rec709(const Imf::Header& header) {
    const std::optional<glm::dmat3> matrix = stated_conversion(header);
    // Real primaries give factors below ten.
    const bool is_sane = matrix && is_within(*matrix, glm::dmat3{0}, 100);
    return is_sane && !is_same(*matrix, glm::dmat3{1}) ? matrix : std::nullopt;
}

glm::dmat3 from_rec709(ColorSpace space) { return glm::inverse(conversion(definition_of(space))); }

ColorSpace space_with(const glm::dmat3& to_rec709) {
    for (std::size_t i = 0; i < definitions.size(); ++i) {
        if (is_same(conversion(definitions.at(i)), to_rec709)) return static_cast<ColorSpace>(i);
    }
    return ColorSpace::rec709;
}

void declare_color_space(Imf::Header& header, ColorSpace space) {
    Imf::addChromaticities(header, definition_of(space).chromaticities());
    header.insert(interop_attribute, Imf::StringAttribute{std::string{definition_of(space).interop_id}});
}

void convert_colors(Image& image, const glm::dmat3& matrix) {
    const auto end = image.channels.end();
    for (Channel& red : image.channels) {
        if (red.name != "R" && !red.name.ends_with(".R")) continue;
        const std::string prefix = red.name.substr(0, red.name.size() - 1);
        const auto green = std::ranges::find(image.channels, prefix + "G", &Channel::name);
        const auto blue = std::ranges::find(image.channels, prefix + "B", &Channel::name);
        if (green == end || blue == end || is_data_layer(prefix.substr(0, prefix.size() - 1))) continue;
        tbb::parallel_for(std::size_t{0}, red.values.size(), [&](std::size_t i) {
            const vec3 color{matrix * glm::dvec3{red.values[i], green->values[i], blue->values[i]}};
            red.values[i] = color.r;
            green->values[i] = color.g;
            blue->values[i] = color.b;
        });
    }
}

} // namespace angara::engine
