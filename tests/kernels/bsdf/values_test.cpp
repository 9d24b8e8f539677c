#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include <catch2/catch.hpp>

#include "kernels/bsdf/probe.h"

namespace angara::test {
namespace {

using enum engine::Input;
using std::numbers::pi;

constexpr auto mirrored = Scattering::reflected | Scattering::delta;
constexpr auto passed = Scattering::transmitted | Scattering::delta;
const vec3 up{0, 0, 1};
const vec3 orange{0.8, 0.4, 0.1};

float gap(const vec3& a, const vec3& b) { return glm::length(a - b); }

Scattering towards(Variant variant, const Surface& surface, const vec3& wi) {
    return evaluate(variant, surface, {wi}).front();
}

/// One of the samples that have exactly these flags, with all the light that they carry as its weight.
Scattering lobe(Variant variant, const Surface& surface, std::uint32_t flags) {
    constexpr int count = 20000;
    std::vector<vec3> u;
    u.reserve(count);
    for (int i = 0; i < count; ++i) u.emplace_back(0.3, 0.6, (i + 0.5) / count);
    Scattering found{};
    glm::dvec3 sum{0};
    for (const Scattering& result : sample(variant, {surface}, u)) {
        if (result.flags != flags) continue;
        found = result;
        sum += result.weight;
    }
    found.weight = sum / double{count};
    return found;
}

TEST_CASE("without specular and metal, a material is Lambertian") {
    const Surface matte{{{base_color, orange}, {specular, 0}, {roughness, 0.3}}, direction(0.1)};
    const Scattering above = towards(Variant::base, matte, direction(0.5, 2));
    CHECK(gap(above.diffuse, orange * static_cast<float>(0.5 / pi)) < 1e-6);
    CHECK(above.specular == vec3{0});
    CHECK(above.pdf == Approx(0.5 / pi));
    CHECK(above.albedo == orange);
    CHECK(above.is_rough);
    CHECK_FALSE(above.transmits);
    const Scattering below = towards(Variant::base, matte, direction(-0.5));
    CHECK(below.value() == vec3{0});
    CHECK(below.pdf == 0);
}

TEST_CASE("smooth surfaces reflect as glTF's Fresnel term says") {
    const auto reflects = [](const Surface& surface) { return lobe(Variant::base, surface, mirrored).weight; };
    const Setting smooth{roughness, 0};
    CHECK(gap(reflects({{smooth}}), vec3{0.04}) < 2e-4);
    CHECK(gap(reflects({{smooth}, direction(0.5)}), vec3{0.04 + 0.96 / 32}) < 2e-4);
    CHECK(gap(reflects({{smooth, {ior, 2}, {specular, 0.5}, {specular_color, orange}}}), orange / 18.0F) < 2e-4);
    CHECK(gap(reflects({{smooth, {ior, 0}, {specular_color, orange}}}), orange) < 2e-4);

    const Scattering metal =
        lobe(Variant::base, {{smooth, {metallic, 1}, {base_color, orange}}, direction(0.5)}, mirrored);
    CHECK(gap(metal.weight, orange + (1.0F - orange) / 32.0F) < 1e-5);
    CHECK(gap(metal.wi, direction(0.5, 0.6 + pi)) < 1e-5);
    CHECK_FALSE(metal.is_rough);
}

TEST_CASE("a highlight peaks at 1 / (4 pi alpha_t alpha_b)") {
    const Surface round{{{metallic, 1}, {roughness, 0.0316}}};
    CHECK(towards(Variant::base, round, up).specular.x == Approx(1 / (4 * pi * std::pow(0.0316, 4))).epsilon(1e-3));
    const Surface stretched{{{metallic, 1}, {roughness, 0.1}, {anisotropy, 0.1}}};
    CHECK(towards(Variant::full, stretched, up).specular.x == Approx(1 / (4 * pi * 0.0199 * 0.01)).epsilon(2e-3));
}

TEST_CASE("a highlight stretches along the anisotropy's direction, turned counter-clockwise") {
    const Surface brushed{{{metallic, 1},
                           {roughness, 0.2},
                           {anisotropy, 0.7},
                           {anisotropy_direction, vec3{2, 2, 0}},
                           {anisotropy_rotation, 0.3}}};
    const auto at = [&](double turn) { return towards(Variant::full, brushed, direction(0.9, pi / 4 + 0.3 + turn)); };
    CHECK(at(0).specular.x > 100 * at(pi / 2).specular.x);
    CHECK(at(0.1).specular.x == Approx(at(-0.1).specular.x).epsilon(1e-3));
}

TEST_CASE("smooth glass obeys Snell and Fresnel") {
    // At Brewster's angle only one polarisation reflects, and the refracted ray is square to the reflected one.
    const double brewster = std::atan(1.5);
    const double reflectance = std::pow(1.25 / 3.25, 2) / 2;
    Surface glass{
        {{transmission, 1}, {roughness, 0}, {base_color, orange}}, direction(std::cos(brewster)), Side::outside};
    CHECK(gap(lobe(Variant::base, glass, mirrored).weight, vec3{static_cast<float>(reflectance)}) < 2e-4);
    const Scattering in = lobe(Variant::base, glass, passed);
    CHECK(gap(in.weight, orange * static_cast<float>(1 - reflectance)) < 2e-4);
    CHECK(gap(in.wi, -direction(std::sin(brewster))) < 1e-5);
    CHECK(in.eta == Approx(1.5));
    CHECK(in.radiance_scale == Approx(1 / 2.25));

    glass.side = Side::inside;
    glass.wo = -in.wi;
    const Scattering out = lobe(Variant::base, glass, passed);
    CHECK(gap(out.weight, in.weight) < 2e-4);
    CHECK(gap(out.wi, -direction(std::cos(brewster))) < 1e-5);
    CHECK(out.radiance_scale == Approx(2.25));

    // The critical angle's cosine is 0.745.
    glass.wo = direction(0.74);
    glass.settings.emplace_back(specular, 0);
    CHECK(gap(lobe(Variant::base, glass, mirrored).weight, vec3{1}) < 1e-5);
}

TEST_CASE("glass under water refracts by the ratio of the indices") {
    const Surface glass{{{transmission, 1}, {roughness, 0}}, up, Side::outside, 1.33F};
    CHECK(lobe(Variant::base, glass, passed).eta == Approx(1.5 / 1.33));
    CHECK(lobe(Variant::base, glass, mirrored).weight.x == Approx(std::pow(0.17 / 2.83, 2)).margin(1e-4));
}

TEST_CASE("between equal indices light passes straight through, whatever the roughness") {
    const vec3 wo = direction(GENERATE(1e-3, 0.5, 1.0));
    const Side side = GENERATE(Side::outside, Side::inside);
    const Scattering through = lobe(Variant::base, {{{transmission, 1}, {ior, 1.33}}, wo, side, 1.33F}, passed);
    CHECK(gap(through.weight, vec3{1}) < 1e-5);
    CHECK(gap(through.wi, -wo) < 1e-5);
    CHECK(through.radiance_scale == Approx(1));
    CHECK_FALSE(through.is_rough);
}

TEST_CASE("a thin sheet tints light without bending it, and blurs it only if it has an index") {
    const vec3 wo = direction(0.5);
    const Scattering clear =
        lobe(Variant::base, {{{transmission, 1}, {roughness, 0}, {base_color, orange}}, wo}, passed);
    CHECK(gap(clear.wi, -wo) < 1e-5);
    CHECK(gap(clear.weight, orange * (0.96F - 0.96F / 32)) < 2e-4);
    CHECK(clear.eta == 1);
    CHECK(clear.radiance_scale == Approx(1));
    CHECK(towards(Variant::base, {{{transmission, 1}}, wo}, -wo).transmits);
    CHECK_FALSE(towards(Variant::base, {{{transmission, 1}, {ior, 1}}, wo}, -wo).transmits);
}

TEST_CASE("a clear coat mirrors 4% about its own normal and dims the base by as much") {
    const vec3 normal = direction(0.9);
    const Surface coated{.settings = {{specular, 0}, {clearcoat, 1}}, .wo = normal, .coat_normal = normal};
    const Scattering glint = lobe(Variant::full, coated, mirrored);
    CHECK(gap(glint.weight, vec3{0.04}) < 2e-4);
    CHECK(gap(glint.wi, normal) < 1e-5);
    CHECK(towards(Variant::full, coated, up).diffuse.x == Approx(0.96 / pi));
}

vec3 at_degrees(double from_normal, double azimuth) {
    return direction(std::cos(from_normal * pi / 180), azimuth * pi / 180);
}

TEST_CASE("rough diffuse has the values that Cycles 5.3 renders under a sun") {
    const auto error = [](double rough, const vec3& wo, const vec3& wi, const vec3& expected) {
        const Surface clay{{{specular, 0}, {base_color, vec3{1, 0.5, 0.1}}, {diffuse_roughness, rough}}, wo};
        return gap(towards(Variant::full, clay, wi).diffuse, expected);
    };
    CHECK(error(1, up, up, {0.34226, 0.14519, 0.02552}) < 2e-4);
    CHECK(error(1, at_degrees(60, 0), at_degrees(50, 0), {0.35081, 0.16778, 0.03252}) < 2e-4);
    CHECK(error(1, at_degrees(60, 0), at_degrees(50, 180), {0.08143, 0.03309, 0.00558}) < 2e-4);
    CHECK(error(0.5, at_degrees(75, 0), at_degrees(30, 90), {0.25454, 0.12371, 0.02422}) < 2e-4);
}

TEST_CASE("a coat's index and tint leave of a white base what they do in Cycles 5.3") {
    const auto passed_by = [](double amount, double index, double view) {
        const Surface coated{
            {{specular, 0}, {clearcoat, amount}, {clearcoat_ior, index}, {clearcoat_tint, vec3{1, 0.5, 0.1}}},
            at_degrees(view, 0)};
        return towards(Variant::full, coated, up).diffuse * std::numbers::pi_v<float>;
    };
    CHECK(gap(passed_by(1, 2, 0), {0.88889, 0.44444, 0.08889}) < 1e-4);
    CHECK(gap(passed_by(0.5, 1.5, 0), {0.98, 0.74, 0.548}) < 1e-4);
    CHECK(gap(passed_by(1, 1.1, 60), {0.98678, 0.32062, 0.02357}) < 0.005);
    // Schlick's term is not quite Fresnel's, which the ratios of the channels leave out.
    const vec3 grazing = passed_by(1, 1.5, 80);
    CHECK(grazing.r == Approx(0.6124).margin(0.025));
    CHECK(gap(grazing / grazing.r, vec3{0.61240, 0.24431, 0.02893} / 0.61240F) < 1e-4);
    CHECK(passed_by(1, 1, 80).r == Approx(1));
}

TEST_CASE("sheen has the value of glTF's formula") {
    // wo and wi coincide at 60 degrees: D = (2 + 4) sin^4 / (2 pi), and V = 1 / 3.
    const Surface cloth{{{specular, 0}, {sheen_color, orange}, {sheen_roughness, 0.5}}, direction(0.5)};
    const auto expected = static_cast<float>(6 * 0.5625 / (2 * pi) / 3 * 0.5);
    CHECK(gap(towards(Variant::full, cloth, cloth.wo).specular, orange * expected) < 1e-5);
}

TEST_CASE("a thin film reflects as Airy's formula says") {
    const auto reflects = [](double index, double thickness) {
        const Surface film{
            {{roughness, 0}, {iridescence, 1}, {iridescence_ior, index}, {iridescence_thickness, thickness}}};
        return lobe(Variant::full, film, mirrored).weight;
    };
    const double root = std::sqrt(1.5);
    CHECK(gap(reflects(1.3, 0.01), vec3{0.04}) < 1e-3);
    CHECK(gap(reflects(2, 0.01), vec3{0.04}) < 1e-3);
    // A quarter of a green wave: the coating of a lens, which looks purple, or with a dense film a better mirror.
    const vec3 lens = reflects(root, 540 / (4 * root));
    CHECK(lens.g < 1e-3);
    CHECK(std::min(lens.r, lens.b) > lens.g);
    CHECK(reflects(2, 540.0 / 8).g == Approx(std::pow(2.5 / 5.5, 2)).epsilon(0.02));
    // In a thick film the fringes average out.
    const double top = 1.0 / 9;
    const double bottom = 1.0 / 49;
    CHECK(gap(reflects(2, 20000), vec3{static_cast<float>((top + bottom - 2 * top * bottom) / (1 - top * bottom))}) <
          2e-4);
}

TEST_CASE("diffuse transmission has its own colour, and the subsurface lobe none") {
    const Setting matte{specular, 0};
    const Surface leaf{{matte, {base_color, 0.5}, {diffuse_transmission, 0.25}, {diffuse_transmission_color, orange}}};
    CHECK(gap(towards(Variant::full, leaf, -up).transmission, orange * static_cast<float>(0.25 / pi)) < 1e-6);
    CHECK(towards(Variant::full, leaf, up).diffuse.x == Approx(0.375 / pi));

    const Surface wax{{matte, {base_color, orange}, {subsurface, 0.25}}, up, Side::outside};
    const Scattering entry = lobe(Variant::full, wax, passed | Scattering::subsurface);
    CHECK(gap(entry.weight, vec3{0.25}) < 2e-4);
    CHECK(entry.value() == vec3{0});
    CHECK(entry.pdf == 0);
    CHECK_FALSE(entry.transmits);
    const Scattering exit = towards(Variant::full, {{matte, {diffuse_transmission, 1}}, up, Side::inside}, -up);
    CHECK(entry.radiance_scale * exit.radiance_scale == Approx(1));
}

/// Surfaces with any side, and inputs and views that are drawn from the lists.
std::vector<Surface> drawn(std::size_t count, const std::vector<Input>& inputs, const std::vector<float>& numbers,
                           const std::vector<float>& cosines) {
    const std::vector<vec3> random = random_points(count * (inputs.size() + 1));
    const auto pick = [](const std::vector<float>& list, float u) {
        return list[static_cast<std::size_t>(u * static_cast<float>(list.size()))];
    };
    auto u = random.begin();
    std::vector<Surface> surfaces(count);
    for (Surface& surface : surfaces) {
        surface.wo = direction(pick(cosines, u->x), u->y < 0.3 ? 0 : 9 * u->y);
        surface.side = static_cast<Side>(3 * u++->z);
        for (const Input input : inputs) {
            surface.settings.emplace_back(input, vec3{pick(numbers, u->x), pick(numbers, u->y), pick(numbers, u->z)});
            ++u;
        }
    }
    return surfaces;
}

const std::vector<Input> base_inputs{base_color, specular_color, metallic, roughness, specular, ior, transmission};

/// Fails at the first result that is not `good`, and names its surface.
template <typename Predicate>
void check_each(const std::vector<Surface>& surfaces, std::size_t results, const Predicate& good) {
    std::size_t i = 0;
    while (i < results && good(i)) ++i;
    INFO((i < results ? describe(surfaces[i / (results / surfaces.size())]) : ""));
    CHECK(i == results);
}

TEST_CASE("both variants shade a base material alike") {
    const std::vector<Surface> surfaces = drawn(2000, base_inputs, {0, 0.2, 0.5, 0.8, 1, 1.5}, {0.1, 0.4, 0.8, 1});
    const std::vector<vec3> u = random_points(surfaces.size() * 4, 2);
    const std::vector<Scattering> base = sample(Variant::base, surfaces, u);
    const std::vector<Scattering> full = sample(Variant::full, surfaces, u);
    check_each(surfaces, u.size(), [&](std::size_t i) {
        return base[i].flags == full[i].flags && gap(base[i].weight, full[i].weight) < 1e-3 &&
               (base[i].flags == 0 || gap(base[i].wi, full[i].wi) < 1e-4);
    });
}

TEST_CASE("turning and mirroring the frame turns and mirrors the scattering") {
    const glm::mat3 basis{vec3{2, 2, -1} / 3.0F, vec3{-1, 2, 2} / 3.0F, vec3{-2, 1, -2} / 3.0F};
    const Surface flat{.settings = {{roughness, 0.4},
                                    {anisotropy, 0.6},
                                    {anisotropy_rotation, 1},
                                    {transmission, 0.5},
                                    {metallic, 0.4},
                                    {clearcoat, 1},
                                    {clearcoat_roughness, 0.3}},
                       .wo = direction(0.6),
                       .side = Side::outside,
                       .coat_normal = direction(0.97, 2)};
    const Surface turned{flat.settings, basis * flat.wo, flat.side, 1, basis * flat.coat_normal, basis};
    const std::vector<Scattering> samples = sample(Variant::full, {turned}, random_points(500));
    std::vector<vec3> directions;
    directions.reserve(samples.size());
    for (const Scattering& result : samples) directions.push_back(result.flags != 0 ? result.wi * basis : up);
    const std::vector<Scattering> expected = evaluate(Variant::full, flat, directions);
    check_each({turned}, samples.size(), [&](std::size_t i) {
        return gap(samples[i].value(), expected[i].value()) <= 1e-3 * glm::length(expected[i].value());
    });
}

TEST_CASE("no input, however extreme, gives a NaN, an infinity or negative light") {
    const Variant variant = GENERATE(Variant::base, Variant::full);
    std::vector<Input> inputs;
    inputs.reserve(engine::material_inputs.size());
    for (const engine::InputInfo& info : engine::material_inputs) inputs.push_back(info.input);
    const std::vector<float> numbers{-3e38, -1,        0, 0, 0,     1e-30, 1e-6, 0.0224,
                                     0.5,   0.9999999, 1, 1, 1.002, 1.5,   400,  3e38};
    const std::vector<Surface> surfaces = drawn(20000, inputs, numbers, {0, 1e-7, 1e-4, 0.3, 0.745356, 0.9999999, 1});
    std::vector<vec3> u = random_points(surfaces.size() * 8, 2);
    for (vec3& point : u) point = glm::clamp(1.4F * point - 0.2F, 0.0F, 0x1.fffffep-1F);

    const std::vector<Scattering> results = sample(variant, surfaces, u);
    check_each(surfaces, u.size(), [&](std::size_t i) {
        const Scattering& r = results[i];
        const std::array lights{r.weight,       r.diffuse, r.specular,
                                r.transmission, r.albedo,  vec3{r.pdf, r.eta, r.radiance_scale}};
        const auto sane = [](const vec3& v) { return v.x >= 0 && v.y >= 0 && v.z >= 0 && v.x + v.y + v.z < 1e19; };
        return std::all_of(lights.begin(), lights.end(), sane) &&
               (r.flags == 0 || std::abs(glm::length(r.wi) - 1) < 1e-5);
    });
}

} // namespace
} // namespace angara::test
