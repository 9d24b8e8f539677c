// Runs the kernels' scattering code on materials that a test gives as data.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "base/math.h"
#include "scene/material.h"

namespace angara::test {

using engine::Input;
using engine::vec3;

enum class Variant { base, full };
enum class Side { sheet, outside, inside };

/// An input's value; one number stands for a grey.
struct Setting {
    Setting(Input which, const vec3& color) : input{which}, value{color} {}
    Setting(Input which, double number) : input{which}, value{static_cast<float>(number)} {}
    Input input;
    vec3 value;
};

/// The direction at `cosine` to z and `azimuth` radians from x.
vec3 direction(double cosine, double azimuth = 0.6);

/// A point of a material, seen from wo. The base colour is white unless it is set.
struct Surface {
    std::vector<Setting> settings;
    vec3 wo{0, 0, 1};
    Side side = Side::sheet;
    float outer_ior = 1;
    vec3 coat_normal{0, 0, 1};
    glm::mat3 basis{1};
    /// Hair runs along the basis' x.
    float strand_offset = 0;
};

/// For the message of a failure.
std::string describe(const Surface& surface);

/// All that the kernel learnt about one direction. It writes these as float4s.
struct Scattering {
    // As BSDF_REFLECTED and its kin.
    enum : std::uint32_t { reflected = 1, transmitted = 2, delta = 4, subsurface = 8 };

    vec3 wi;
    std::uint32_t flags;
    /// What the sample multiplies a path's throughput by, without the radiance scale; zero if it failed.
    vec3 weight;
    float eta;
    vec3 diffuse;
    float pdf;
    vec3 specular;
    float radiance_scale;
    vec3 transmission;
    std::uint32_t is_rough;
    vec3 albedo;
    std::uint32_t transmits;

    vec3 value() const { return diffuse + specular + transmission; }
};

/// Independent points of the unit cube.
std::vector<vec3> random_points(std::size_t count, unsigned seed = 1);

/// One sample for each of the points `u`. They are dealt out evenly: the first surface gets the first of them.
std::vector<Scattering> sample(Variant variant, const std::vector<Surface>& surfaces, const std::vector<vec3>& u);
std::vector<Scattering> evaluate(Variant variant, const Surface& surface, const std::vector<vec3>& wi);

/// For each surface, a Scattering whose `weight` is the mean over well-spread samples: what it returns of a white sky.
std::vector<Scattering> furnace(Variant variant, const std::vector<Surface>& surfaces);

/// phase_sample for each u (as wi), and phase_eval for that sample (as pdf).
std::vector<Scattering> sample_phase(float g, const vec3& wo, const std::vector<vec3>& u);
std::vector<Scattering> evaluate_phase(float g, const vec3& wo, const std::vector<vec3>& wi);

} // namespace angara::test
