#include "scene/spectrum.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace angara::engine {
namespace {

/// The CIE 1931 standard observer's x, y and z, in ten-thousandths, from 380 to 780 nm in steps of 5.
constexpr std::array<std::array<int, 81>, 3> color_matching{{
    {14,   22,   42,   76,   143,  232,  435,  776,  1344,  2148,  2839,  3285,  3483,  3481, 3362, 3187, 2908,
     2511, 1954, 1421, 956,  580,  320,  147,  49,   24,    93,    291,   633,   1096,  1655, 2257, 2904, 3597,
     4334, 5121, 5945, 6784, 7621, 8425, 9163, 9786, 10263, 10567, 10622, 10456, 10026, 9384, 8544, 7514, 6424,
     5419, 4479, 3608, 2835, 2187, 1649, 1212, 874,  636,   468,   329,   227,   158,   114,  81,   58,   41,
     29,   20,   14,   10,   7,    5,    3,    2,    2,     1,     1,     1,     0},
    {0,    1,     1,    2,    4,    6,    12,   22,   40,   73,   116,  168,  230,  298,  380,  480,  600,
     739,  910,   1126, 1390, 1693, 2080, 2586, 3230, 4073, 5030, 6082, 7100, 7932, 8620, 9149, 9540, 9803,
     9950, 10000, 9950, 9786, 9520, 9154, 8700, 8163, 7570, 6949, 6310, 5668, 5030, 4412, 3810, 3210, 2650,
     2170, 1750,  1382, 1070, 816,  610,  446,  320,  232,  170,  119,  82,   57,   41,   29,   21,   15,
     10,   7,     5,    4,    2,    2,    1,    1,    1,    0,    0,    0,    0},
    {65,    105,   201,   362,  679,  1102, 2074, 3713, 6456, 10391, 13856, 16230, 17471, 17826, 17721, 17441, 16692,
     15281, 12876, 10419, 8130, 6162, 4652, 3533, 2720, 2123, 1582,  1117,  782,   573,   422,   298,   203,   134,
     87,    57,    39,    27,   21,   18,   17,   14,   11,   10,    8,     6,     3,     2,     2,     1,     0,
     0,     0,     0,     0,    0,    0,    0,    0,    0,    0,     0,     0,     0,     0,     0,     0,     0,
     0,     0,     0,     0,    0,    0,    0,    0,    0,    0,     0,     0,     0},
}};

} // namespace

dvec3 cie_observer(double wavelength) {
    const double place = (wavelength - 380) / 5;
    if (!(place >= 0 && place <= 80)) return dvec3{0};
    const auto sample = [](std::size_t i) {
        return dvec3{color_matching[0][i], color_matching[1][i], color_matching[2][i]};
    };
    const double before = std::min(std::floor(place), 79.0);
    const auto index = static_cast<std::size_t>(before);
    return glm::mix(sample(index), sample(index + 1), place - before) * 1e-4;
}

dvec3 xyz_to_rgb(const dvec3& xyz) {
    return {glm::dot(xyz, dvec3{3.2404542, -1.5371385, -0.4985314}),
            glm::dot(xyz, dvec3{-0.9692660, 1.8760108, 0.0415560}),
            glm::dot(xyz, dvec3{0.0556434, -0.2040259, 1.0572252})};
}

double blackbody_radiance(double wavelength, double kelvin) {
    // 2 h c^2 and h c / k, for nanometres.
    constexpr double first_constant = 1.191042972e20, second_constant = 1.438776877e7;
    return first_constant / (std::pow(wavelength, 5) * std::expm1(second_constant / (wavelength * kelvin)));
}

vec3 blackbody_color(float kelvin) {
    constexpr float hottest = 12000;
    dvec3 xyz{0};
    for (int wavelength = 380; wavelength <= 780; wavelength += 10)
        xyz += cie_observer(wavelength) * blackbody_radiance(wavelength, std::min(kelvin, hottest));
    return glm::max(xyz_to_rgb(xyz / xyz.y), 0.0);
}

} // namespace angara::engine
