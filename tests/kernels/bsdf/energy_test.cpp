#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

#include <catch2/catch.hpp>

#include "controller/bsdf_tables.h"
#include "kernels/bsdf/probe.h"
#include "shared/bsdf_table_layout.h"
#include "support/chi_square.h"

namespace angara::test {
namespace {

using enum engine::Input;
using glm::dvec2;
using glm::dvec3;
using std::numbers::pi;

/// An input that takes values all over a range.
struct Sweep {
    Input input;
    double low = 0, high = 1;
};

/// Copies of `surface` with random views, many of them grazing, and random values of the swept inputs.
std::vector<Surface> swept(const Surface& surface, const std::vector<Sweep>& sweeps, std::size_t count = 256) {
    const std::vector<vec3> random = random_points(count * (sweeps.size() + 1));
    auto next = random.begin();
    std::vector<Surface> surfaces(count, surface);
    for (Surface& copy : surfaces) {
        const vec3 u = *next++;
        copy.wo = direction(std::max(u.z < 0.25 ? std::pow(u.x, 4.0) : u.x, 1e-4), 2 * pi * u.y);
        // One value in six lies at an end of its range.
        for (const Sweep& sweep : sweeps) {
            copy.settings.emplace_back(sweep.input,
                                       std::lerp(sweep.low, sweep.high, glm::clamp(1.2 * next++->x - 0.1, 0.0, 1.0)));
        }
    }
    return surfaces;
}

void check_furnace(Variant variant, const std::vector<Surface>& surfaces, double tolerance) {
    const std::vector<Scattering> results = furnace(variant, surfaces);
    double worst = 0;
    std::size_t culprit = 0;
    for (std::size_t i = 0; i < results.size(); ++i) {
        const vec3 error = results[i].weight - 1.0F;
        const double size = std::isnan(error.x + error.y + error.z) ? 1 : engine::max_component(glm::abs(error));
        if (size > worst) {
            worst = size;
            culprit = i;
        }
    }
    INFO(describe(surfaces[culprit]) << " returns " << results[culprit].weight.y);
    CHECK(worst < tolerance);
}

constexpr double base_tolerance = 0.005;
constexpr double tolerance = 0.01;

TEST_CASE("white metal, plastic and thin sheets disappear in a furnace") {
    check_furnace(Variant::base, swept({{{metallic, 1}}}, {{roughness}}), base_tolerance);
    check_furnace(Variant::base, swept({}, {{roughness}, {ior, 1, 3}}), base_tolerance);
    check_furnace(Variant::base, swept({{{ior, 0}}}, {{roughness}, {specular_color}}), base_tolerance);
    check_furnace(Variant::base, swept({{{transmission, 1}}}, {{roughness}, {ior, 1, 2}}), base_tolerance);
    check_furnace(Variant::base, swept({}, {{roughness}, {metallic}, {specular}, {transmission}}), base_tolerance);
}

TEST_CASE("hair that absorbs nothing disappears in a furnace") {
    for (const float offset : {-1.0F, -0.6F, 0.0F, 0.97F}) {
        const std::vector<Sweep> sweeps{{hair},      {hair_roughness}, {hair_radial_roughness},
                                        {hair_coat}, {hair_ior, 1, 3}, {hair_offset, -0.5, 0.5}};
        check_furnace(Variant::full, swept({.strand_offset = offset}, sweeps, 64), base_tolerance);
    }
}

/// What a strand that is met head-on in its middle returns of a white sky, by summing its values over the sphere.
vec3 head_on_albedo(std::vector<Setting> settings) {
    static const SphereGrid sphere{12, 24};
    settings.emplace_back(hair, 1);
    const std::vector<Scattering> results = evaluate(Variant::full, {std::move(settings)}, sphere.nodes());
    vec3 albedo{0};
    for (int c = 0; c < 3; ++c) {
        std::vector<float> values(results.size());
        std::ranges::transform(results, values.begin(), [&](const Scattering& result) { return result.value()[c]; });
        albedo[c] = static_cast<float>(sphere.integral(values));
    }
    return albedo;
}

TEST_CASE("head-on, a strand returns what a slab of its diameter does") {
    const auto check = [](const std::vector<Setting>& settings, const dvec3& absorption) {
        const double reflectance = std::pow(0.55 / 2.55, 2);
        const dvec3 crossing = glm::exp(-2.0 * absorption);
        const dvec3 slab = reflectance + std::pow(1 - reflectance, 2) * crossing / (1.0 - reflectance * crossing);
        CHECK(glm::distance(dvec3{head_on_albedo(settings)}, slab) < 1e-3);
    };
    check({}, dvec3{0});
    check({{hair_absorption, vec3{0.1, 0.5, 2}}}, {0.1, 0.5, 2});
    // Blender's eumelanin and pheomelanin, at a concentration of 1.
    const Setting melanin{hair_melanin, 1 - std::exp(-1.0)};
    check({melanin, {hair_redness, 0}}, {0.506, 0.841, 1.653});
    check({melanin, {hair_absorption, 0.25}}, dvec3{0.343, 0.733, 1.924} + 0.25);
    // The paper's fit is 5.888 at a radial roughness of 0.3.
    check({{hair_color, glm::exp(-5.888F * vec3{0.2, 0.5, 1})}}, {0.04, 0.25, 1});
}

TEST_CASE("a strand mirrors the view about its surface, which the scales tilt towards the root") {
    constexpr float offset = 0.4F, tilt = 0.1F;
    const std::vector<Setting> black{
        {hair, 1}, {hair_absorption, 100}, {hair_roughness, 0}, {hair_radial_roughness, 0}, {hair_offset, tilt}};
    for (const float handedness : {1.0F, -1.0F}) {
        Surface surface{.settings = black, .strand_offset = offset};
        surface.basis[1] *= handedness;
        vec3 sum{0};
        for (const Scattering& result : sample(Variant::full, {surface}, random_points(1000))) sum += result.wi;
        // The offset runs along cross(x, z), which is -y.
        const float around = 2 * std::asin(offset), back = std::cos(2 * tilt);
        const vec3 mirrored{-std::sin(2 * tilt), -back * std::sin(around), back * std::cos(around)};
        CHECK(glm::distance(sum / 1000.0F, mirrored) < 1e-3);
    }
}

TEST_CASE("a strand has the values of Blender's Principled Hair") {
    struct Row {
        dvec3 wo;
        double offset;
        dvec3 wi, value;
    };
    // Cycles 5.0's radiance from a thick curve along X, under a sun of strength 1, without bounces.
    const std::vector<Row> rows{
        {{0, 0, 1}, 0.3, {-0.2, -0.6, 0.8}, {0.1274, 0.127, 0.1264}},
        {{0, 0, 1}, 0.3, {0.2, -0.6, 0.8}, {0.0391, 0.03852, 0.03781}},
        {{0, 0, 1}, 0.3, {0.1, 0.2, -1}, {2.252, 1.863, 1.207}},
        {{0.6, 0, 0.8}, -0.7, {-0.5, -0.7, -0.6}, {2.171, 1.791, 1.151}},
        {{0.6, 0, 0.8}, -0.7, {-0.2, -0.2, 1}, {0.03309, 0.02247, 0.009257}},
        {{0.6, 0, 0.8}, -0.7, {-0.7, 0.7, 0.1}, {0.2615, 0.2612, 0.261}},
        {{-0.8, 0, 0.6}, 0.9, {0.3, 1, 0}, {0.003225, 0.001853, 0.0006289}},
        {{0, 0, 1}, 0, {0.9, 1, 0}, {0.0001387, 8.12e-05, 2.49e-05}},
    };
    const std::vector<Setting> settings{{hair, 1},
                                        {hair_melanin, 0.2},
                                        {hair_redness, 0.6},
                                        {hair_color, vec3{0.9, 0.5, 0.7}},
                                        {hair_roughness, 0.35},
                                        {hair_radial_roughness, 0.4},
                                        {hair_coat, 0.3},
                                        {hair_ior, 1.6},
                                        {hair_offset, 0.08}};
    for (const Row& row : rows) {
        const Surface surface{.settings = settings, .wo = row.wo, .strand_offset = static_cast<float>(row.offset)};
        const dvec3 value = evaluate(Variant::full, surface, {glm::normalize(row.wi)})[0].value();
        INFO(describe(surface) << " gives " << value.x << ", and Cycles " << row.value.x);
        CHECK(glm::distance(value / row.value, dvec3{1}) < 0.03);
    }
}

TEST_CASE("clear glass disappears in a furnace, from either side") {
    const Side side = GENERATE(Side::outside, Side::inside);
    const Surface glass{.settings = {{transmission, 1}}, .side = side};
    check_furnace(Variant::base, swept(glass, {{roughness}}), base_tolerance);
    check_furnace(Variant::base, swept(glass, {{roughness}, {ior, 1.2, 2.5}}, 1024), tolerance);

    check_furnace(Variant::base, swept(glass, {{roughness}, {ior, 0.5, 5}, {specular}}), tolerance);
    check_furnace(Variant::base, swept(glass, {{roughness}, {metallic}, {transmission}}), base_tolerance);
}

// Near the horizon, the albedo of such glass changes faster than the table can follow; see docs/internals/testing.md.
TEST_CASE("glass that nearly matches its surroundings keeps the light from 15 degrees up, and over the hemisphere") {
    const Side side = GENERATE(Side::outside, Side::inside);
    const Surface glass{.settings = {{transmission, 1}}, .side = side};
    std::vector<Surface> surfaces = swept(glass, {{roughness}, {ior, 0.85, 1.2}}, 512);
    const std::vector<Scattering> results = furnace(Variant::base, surfaces);
    double error = 0;
    double cosines = 0;
    for (std::size_t i = 0; i < surfaces.size(); ++i) {
        error += surfaces[i].wo.z * std::abs(results[i].weight.x - 1);
        cosines += surfaces[i].wo.z;
    }
    CHECK(error / cosines < 0.001);
    std::erase_if(surfaces, [](const Surface& surface) { return surface.wo.z < std::sin(pi / 12); });
    check_furnace(Variant::base, surfaces, tolerance);
}

TEST_CASE("each white layer disappears in a furnace") {
    check_furnace(Variant::full, swept({{{clearcoat, 1}}}, {{clearcoat_roughness}, {roughness}}), base_tolerance);
    check_furnace(Variant::full, swept({{{clearcoat, 1}}}, {{clearcoat_roughness}, {clearcoat_ior, 1, 3}}),
                  base_tolerance);
    check_furnace(Variant::full, swept({{{sheen_color, 1}, {specular, 0}}}, {{sheen_roughness}}), tolerance);
    check_furnace(Variant::full, swept({{{metallic, 1}}}, {{anisotropy}, {roughness}}, 1024), tolerance);
    check_furnace(Variant::full, swept({}, {{anisotropy}, {roughness}}), tolerance);
    check_furnace(Variant::full, swept({}, {{diffuse_transmission}, {subsurface}, {roughness}}), base_tolerance);
    check_furnace(Variant::full,
                  swept({{{metallic, 1}}}, {{iridescence}, {iridescence_thickness, 0, 1200}, {roughness}}), tolerance);
}

// Nearer the horizon, a few samples have large weights, so there the lobe is integrated on a grid.
TEST_CASE("white rough diffuse disappears in a furnace") {
    std::vector<Surface> surfaces = swept({}, {{diffuse_roughness}, {specular}});
    std::erase_if(surfaces, [](const Surface& surface) { return surface.wo.z < 0.05; });
    check_furnace(Variant::full, surfaces, base_tolerance);

    const SphereGrid grid{20, 24};
    for (const double cosine : {1e-4, 0.01, 0.05}) {
        const Surface clay{{{specular, 0}, {diffuse_roughness, 1}}, direction(cosine)};
        std::vector<float> values;
        for (const Scattering& result : evaluate(Variant::full, clay, grid.nodes())) values.push_back(result.diffuse.x);
        CHECK(grid.integral(values) == Approx(1).margin(0.001));
    }
}

TEST_CASE("any mix of white layers disappears in a furnace") {
    const Side side = GENERATE(Side::sheet, Side::outside, Side::inside);
    // The film is thick enough to have no colour: as glTF has it, a coloured reflection darkens the base.
    const Surface surface{.settings = {{iridescence_thickness, 20000}}, .side = side};
    const std::vector<Sweep> all{{roughness},       {metallic},   {specular},    {transmission},
                                 {ior, 1, 2},       {clearcoat},  {sheen_color}, {clearcoat_roughness},
                                 {sheen_roughness}, {anisotropy}, {iridescence}, {diffuse_transmission},
                                 {subsurface}};
    check_furnace(Variant::full, swept(surface, all), tolerance);
}

TEST_CASE("a coat with a normal of its own keeps the light") {
    std::vector<Surface> surfaces = swept({{{clearcoat, 1}}}, {{clearcoat_roughness}});
    for (Surface& surface : surfaces) surface.coat_normal = glm::normalize(vec3{0, 0, 2} + surface.wo);
    check_furnace(Variant::full, surfaces, base_tolerance);
}

TEST_CASE("the albedo that a coloured material reports is what it returns, and never more than one") {
    const Surface surface{{{base_color, vec3{1, 0.5, 0.1}}, {specular_color, vec3{0.5, 9, 1}}}};
    const std::vector<Surface> surfaces =
        swept(surface,
              {{roughness}, {metallic}, {transmission}, {clearcoat}, {iridescence}, {iridescence_thickness, 0, 900}});
    const std::vector<Scattering> results = furnace(Variant::full, surfaces);
    for (std::size_t i = 0; i < results.size(); ++i) {
        INFO(describe(surfaces[i]));
        CHECK(engine::max_component(glm::abs(results[i].weight - results[i].albedo)) < tolerance);
        CHECK(engine::max_component(results[i].albedo) < 1.0001);
    }
}

TEST_CASE("a weight multiplies what all lobes return, also under a tinted coat, and the albedo knows of both") {
    const Surface surface{{{base_color, vec3{1, 0.5, 0.1}}, {clearcoat_tint, vec3{0.2, 1, 0.7}}, {sheen_color, 0.3}}};
    std::vector<Surface> surfaces = swept(
        surface, {{roughness}, {metallic}, {transmission}, {clearcoat}, {diffuse_roughness}, {diffuse_transmission}});
    const std::vector<Scattering> once = furnace(Variant::full, surfaces);
    for (Surface& each : surfaces) each.settings.emplace_back(weight, 2);
    const std::vector<Scattering> twice = furnace(Variant::full, surfaces);
    for (std::size_t i = 0; i < surfaces.size(); ++i) {
        INFO(describe(surfaces[i]));
        CHECK(engine::max_component(glm::abs(once[i].weight - once[i].albedo)) < tolerance);
        CHECK(engine::max_component(glm::abs(twice[i].weight - 2.0F * once[i].weight)) < 1e-3);
        CHECK(engine::max_component(glm::abs(twice[i].albedo - 2.0F * once[i].albedo)) < 1e-5);
    }
}

TEST_CASE("a slab of rough glass lets out all of the light that it traps") {
    const double rough = GENERATE(0.15, 0.3, 0.5, 1.0);
    constexpr std::size_t count = 20000;
    std::vector<Surface> paths(count, {{{transmission, 1}, {roughness, rough}}, direction(0.5), Side::outside});
    std::vector<double> throughputs(count, 1);
    double escaped = 0;
    for (unsigned bounce = 0; bounce < 200 && !paths.empty(); ++bounce) {
        const std::vector<Scattering> hits = sample(Variant::base, paths, random_points(paths.size(), bounce));
        std::size_t kept = 0;
        for (std::size_t i = 0; i < hits.size(); ++i) {
            if (hits[i].flags == 0) continue;
            const bool crosses = (hits[i].flags & Scattering::transmitted) != 0;
            const double throughput = throughputs[i] * hits[i].weight.x * (crosses ? hits[i].radiance_scale : 1);
            if (crosses == (paths[i].side == Side::inside)) {
                escaped += throughput / count;
                continue;
            }
            paths[kept].side = Side::inside;
            paths[kept].wo = {-hits[i].wi.x, -hits[i].wi.y, std::abs(hits[i].wi.z)};
            throughputs[kept++] = throughput;
        }
        paths.resize(kept);
    }
    CAPTURE(rough);
    // The noise is about 0.01 at a roughness of 1, where many samples fail.
    CHECK(escaped == Approx(1).margin(rough < 1 ? 0.01 : 0.04));
}

// The tables against the textbook formulas, integrated over wi where the table maker samples microfacets.

double integrate(const std::function<double(const dvec3&)>& function) {
    static const SphereGrid grid{20, 24};
    std::vector<float> values;
    for (const vec3& wi : grid.nodes()) values.push_back(static_cast<float>(function(wi)));
    return grid.integral(values);
}

/// The glass table's view axis has a second ramp, of width `bend`.
dvec3 view_of_node(double coordinate, double width, double bend = 0) {
    double cosine = 0.5;
    for (int digit = 2; digit < 30; ++digit) {
        const auto ramp = [&](double w) { return cosine * (1 + w) / (cosine + w); };
        const double reached = std::lerp((cosine + std::sqrt(ramp(width))) / 2, ramp(bend), bend > 0 ? 0.25 : 0);
        cosine += std::ldexp(reached < coordinate ? 1 : -1, -digit);
    }
    return direction(cosine, 0);
}

/// D G2.
double microfacets(const dvec3& wo, const dvec3& wi, const dvec3& h, const dvec2& alpha) {
    const auto lambda = [&](const dvec3& w) { return (std::hypot(1, glm::length(dvec2{w} * alpha) / w.z) - 1) / 2; };
    const dvec2 slope = dvec2{h} / (h.z * alpha);
    return 1 / (pi * alpha.x * alpha.y * std::pow(h.z, 4) * std::pow(1 + glm::dot(slope, slope), 2)) /
           (1 + lambda(wo) + lambda(wi));
}

double reflection(const dvec3& wo, const dvec2& alpha, const std::function<double(double)>& fresnel) {
    return integrate([&](const dvec3& wi) {
        const dvec3 h = glm::normalize(wo + wi);
        return wi.z > 0 ? fresnel(glm::dot(wo, h)) * microfacets(wo, wi, h, alpha) / (4 * wo.z) : 0;
    });
}

Approx entry(int index, int channel) { return Approx(engine::bsdf_tables()[2 * index + channel]).margin(1.5e-3); }

TEST_CASE("the tables of reflection hold the integrals of GGX") {
    const auto one = [](double) { return 1.0; };
    const auto schlick = [](double cosine) { return std::pow(1 - cosine, 5); };
    // In closed form, for alpha = 1 at normal incidence.
    CHECK(1 - std::numbers::ln2 == entry(GGX_TABLE + GGX_TABLE_ROUGHNESSES * GGX_TABLE_VIEWS - 1, 0));

    const int isotropic = GGX_TABLE + 20 * GGX_TABLE_VIEWS + 12;
    const double alpha = std::pow(20.0 / (GGX_TABLE_ROUGHNESSES - 1), 2);
    const dvec3 wo = view_of_node(12.0 / (GGX_TABLE_VIEWS - 1), alpha);
    CHECK(reflection(wo, dvec2{alpha}, one) == entry(isotropic, 0));
    CHECK(1 + reflection(wo, dvec2{alpha}, schlick) / reflection(wo, dvec2{alpha}, one) - schlick(wo.z) ==
          entry(isotropic, 1));

    // The last azimuth of the fifth aspect, at the last roughness.
    const int stretched = ANISOTROPIC_TABLE + (5 * ANISOTROPIC_TABLE_AZIMUTHS * ANISOTROPIC_TABLE_ROUGHNESSES - 1) *
                                                  ANISOTROPIC_TABLE_VIEWS;
    const dvec2 alphas{1, std::pow(4.0 / (ANISOTROPIC_TABLE_ASPECTS - 1), 2)};
    CHECK(reflection(view_of_node(8.0 / (ANISOTROPIC_TABLE_VIEWS - 1), 1), alphas, one) == entry(stretched + 8, 0));
}

TEST_CASE("the table of glass holds the integral of Walter's model") {
    const int node = GENERATE(5, GLASS_TABLE_ETAS - 6);
    const double s = (2.0 * node / (GLASS_TABLE_ETAS - 1) - 1) * GLASS_TABLE_ETA_RANGE;
    const double eta = (1 + s * std::abs(s)) / (1 - s * std::abs(s));
    const double alpha = std::pow(12.0 / (GLASS_TABLE_ROUGHNESSES - 1), 2);
    const dvec3 wo = view_of_node(24.0 / (GLASS_TABLE_VIEWS - 1), alpha, alpha * s * s);
    const auto fresnel = [&](double cosine) {
        const double in = std::acos(cosine);
        if (std::sin(in) >= eta) return 1.0;
        const double out = std::asin(std::sin(in) / eta);
        return (std::pow(std::sin(in - out) / std::sin(in + out), 2) +
                std::pow(std::tan(in - out) / std::tan(in + out), 2)) /
               2;
    };
    const double refraction = integrate([&](const dvec3& wi) {
        const dvec3 sum = wo + eta * wi;
        const dvec3 h = glm::normalize(sum.z > 0 ? sum : -sum);
        const double o = glm::dot(wo, h);
        const double i = glm::dot(wi, h);
        if (wi.z >= 0 || o <= 0 || i >= 0) return 0.0;
        return (1 - fresnel(o)) * microfacets(wo, wi, h, dvec2{alpha}) * o * -i * std::pow(eta / (o + eta * i), 2) /
               wo.z;
    });
    CHECK(reflection(wo, dvec2{alpha}, fresnel) + refraction ==
          entry(GLASS_TABLE + (node * GLASS_TABLE_ROUGHNESSES + 12) * GLASS_TABLE_VIEWS + 24, 1));
}

} // namespace
} // namespace angara::test
