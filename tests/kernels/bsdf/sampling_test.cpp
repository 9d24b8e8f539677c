#include <algorithm>
#include <cmath>
#include <numbers>

#include <catch2/catch.hpp>

#include "kernels/bsdf/probe.h"
#include "support/chi_square.h"

namespace angara::test {
namespace {

using enum engine::Input;

const SphereGrid& grid() {
    static const SphereGrid sphere{12, 24};
    return sphere;
}

/// The density of refraction into a solid drops sharply to zero along a curve, which takes more nodes to integrate.
const SphereGrid& fine_grid() {
    static const SphereGrid sphere{12, 48};
    return sphere;
}

const std::vector<vec3>& points() {
    static const std::vector<vec3> u = random_points(100000);
    return u;
}

std::vector<float> densities(const std::vector<Scattering>& results) {
    std::vector<float> pdfs;
    pdfs.reserve(results.size());
    for (const Scattering& result : results) pdfs.push_back(result.pdf);
    return pdfs;
}

/// A delta has no density, so it counts as a failure.
double p_value(Variant variant, const Surface& sampled, const Surface& evaluated) {
    std::vector<vec3> directions;
    for (const Scattering& result : sample(variant, {sampled}, points())) {
        if (result.flags != 0 && (result.flags & Scattering::delta) == 0) directions.push_back(result.wi);
    }
    const SphereGrid& sphere = evaluated.side == Side::outside ? fine_grid() : grid();
    return sphere.p_value(directions, points().size(), densities(evaluate(variant, evaluated, sphere.nodes())));
}

void check_sampling(Variant variant, Surface surface) {
    for (const double cosine : {0.97, 0.55, 0.15}) {
        surface.wo = direction(cosine);
        INFO(describe(surface));
        CHECK(p_value(variant, surface, surface) > significance);
    }
}

TEST_CASE("the chi-square test has the published critical values") {
    // Cells that expect 100 each, and a statistic that is all in the first.
    const auto p = [](std::size_t degrees, double statistic) {
        const std::vector<double> expected(degrees + 1, 100);
        std::vector<double> observed = expected;
        observed[0] += std::sqrt(100 * statistic);
        return chi_square_p_value(observed, expected);
    };
    CHECK(p(1, 3.841) == Approx(0.05).epsilon(1e-3));
    CHECK(p(5, 15.086) == Approx(0.01).epsilon(1e-3));
    CHECK(p(100, 149.449) == Approx(0.001).epsilon(1e-3));
}

TEST_CASE("the chi-square test notices a roughness that is 2% off") {
    const Surface sampled{{{metallic, 1}, {roughness, 0.5}}, direction(0.7)};
    const Surface evaluated{{{metallic, 1}, {roughness, 0.51}}, direction(0.7)};
    CHECK(p_value(Variant::base, sampled, evaluated) < significance);
}

TEST_CASE("diffuse and specular samples follow their pdf") {
    check_sampling(Variant::base, {{{specular, 0}}});
    check_sampling(Variant::base, {{{metallic, 1}, {roughness, 0.35}}});
    check_sampling(Variant::base, {{{metallic, 1}, {roughness, 1}}});
    check_sampling(Variant::base, {{{base_color, vec3{0.3, 0.1, 0}}, {roughness, 0.6}}});
    check_sampling(Variant::base, {{{roughness, 0}}});
}

TEST_CASE("head-on, the roughest metal wastes no samples, where plain visible normals waste half") {
    const std::vector<Scattering> results = sample(Variant::base, {{{{metallic, 1}}}}, points());
    CHECK(std::count_if(results.begin(), results.end(), [](const Scattering& result) { return result.flags == 0; }) <
          5);
}

TEST_CASE("transmitted samples follow their pdf") {
    for (const Side side : {Side::sheet, Side::outside, Side::inside}) {
        check_sampling(Variant::base, {.settings = {{transmission, 1}, {roughness, 0.5}}, .side = side});
        const std::vector<Setting> mix{{transmission, 0.7}, {roughness, 0.9}, {metallic, 0.2},
                                       {specular, 0.5},     {ior, 1.33},      {base_color, vec3{0.9, 0.4, 0.1}}};
        check_sampling(Variant::base, {.settings = mix, .side = side});
    }
}

TEST_CASE("each layer's samples follow its pdf") {
    const Setting black{base_color, 0};
    const Setting matte{specular, 0};
    check_sampling(Variant::full, {.settings = {black, matte, {clearcoat, 1}, {clearcoat_roughness, 0.4}},
                                   .coat_normal = direction(0.95, 1)});
    check_sampling(Variant::full, {{black, matte, {sheen_color, 1}, {sheen_roughness, 0.5}}});
    check_sampling(Variant::full, {{{metallic, 1}, {roughness, 0.4}, {anisotropy, 0.8}, {anisotropy_rotation, 1}}});
    check_sampling(Variant::full, {{{metallic, 0.5}, {roughness, 0.5}, {iridescence, 1}}});
    check_sampling(Variant::full, {{matte, {diffuse_transmission, 0.6}}});
    check_sampling(Variant::full, {{{diffuse_roughness, 1},
                                    {weight, 2},
                                    {clearcoat, 1},
                                    {clearcoat_roughness, 0.4},
                                    {clearcoat_ior, 2},
                                    {clearcoat_tint, vec3{1, 0.5, 0.1}}}});
}

TEST_CASE("samples of all layers at once follow their pdf") {
    const std::vector<Setting> all{{roughness, 0.6},           {metallic, 0.2},
                                   {transmission, 0.4},        {clearcoat, 0.8},
                                   {sheen_color, 0.7},         {anisotropy, 0.5},
                                   {iridescence, 0.5},         {sheen_roughness, 0.4},
                                   {subsurface, 0.3},          {clearcoat_roughness, 0.4},
                                   {diffuse_transmission, 0.3}};
    check_sampling(Variant::full, {.settings = all, .side = Side::sheet});
    check_sampling(Variant::full, {.settings = all, .side = Side::outside});
}

TEST_CASE("hair's samples follow its pdf") {
    const float offset = GENERATE(-0.9F, 0.3F);
    check_sampling(Variant::full, {.settings = {{hair, 1}}, .strand_offset = offset});
    const std::vector<Setting> rough{{hair, 1},        {hair_melanin, 0.5},          {hair_roughness, 0.9},
                                     {hair_coat, 0.6}, {hair_radial_roughness, 0.9}, {hair_offset, -0.3},
                                     {hair_ior, 2.5}};
    check_sampling(Variant::full, {.settings = rough, .strand_offset = offset});
    const std::vector<Setting> mixed{{hair, 0.6}, {hair_color, vec3{0.5, 0.1, 0}}, {anisotropy_rotation, 1}};
    check_sampling(Variant::full, {.settings = mixed, .strand_offset = offset});
}

TEST_CASE("light enters the subsurface with a cosine distribution") {
    std::vector<vec3> directions;
    for (const Scattering& result : sample(Variant::full, {{{{specular, 0}, {subsurface, 1}}}}, points())) {
        if ((result.flags & Scattering::subsurface) != 0) directions.push_back(result.wi);
    }
    std::vector<float> cosine;
    for (const vec3& wi : grid().nodes()) cosine.push_back(std::max(-wi.z, 0.0F) * std::numbers::inv_pi_v<float>);
    CHECK(grid().p_value(directions, points().size(), cosine) > significance);
}

TEST_CASE("the narrowest lobe has GGX's distribution of slopes") {
    constexpr double alpha = 5.1e-4;
    const Surface surface{{{metallic, 1}, {roughness, std::sqrt(alpha)}}};
    std::vector<double> observed(32);
    double worst = 0;
    for (const Scattering& result : sample(Variant::base, {surface}, points())) {
        if (result.flags != Scattering::reflected) continue;
        // Head-on, the share of the slopes that are below s is s^2 / (s^2 + alpha^2).
        const double slope = std::hypot(result.wi.x, result.wi.y) / (1.0 + result.wi.z);
        const double share = slope * slope / (slope * slope + alpha * alpha);
        ++observed[static_cast<std::size_t>(share * 32)];
        const double pdf = std::pow((1 - share) * (1 + slope * slope) / alpha, 2) / (4 * std::numbers::pi);
        worst = std::max(worst, std::abs(result.pdf / pdf - 1));
    }
    CHECK(chi_square_p_value(observed, std::vector<double>(32, points().size() / 32.0)) > significance);
    CHECK(worst < 1e-3);
}

TEST_CASE("phase samples follow the phase function, whose mean cosine is g") {
    const float g = GENERATE(-0.6F, 0.0F, 1e-4F, 0.3F, 0.9F);
    const vec3 wo = direction(0.3);
    std::vector<vec3> directions;
    double cosines = 0;
    for (const Scattering& result : sample_phase(g, wo, points())) {
        directions.push_back(result.wi);
        cosines -= glm::dot(result.wi, wo);
    }
    const std::vector<float> pdfs = densities(evaluate_phase(g, wo, grid().nodes()));
    CAPTURE(g);
    CHECK(grid().integral(pdfs) == Approx(1).margin(1e-4));
    CHECK(grid().p_value(directions, points().size(), pdfs) > significance);
    CHECK(cosines / points().size() == Approx(g).margin(0.008));
}

} // namespace
} // namespace angara::test
