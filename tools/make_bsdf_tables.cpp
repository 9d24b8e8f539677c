// Integrates the directional albedos that kernels/shared/bsdf_table_layout.h describes.
//   make_bsdf_tables engine/controller/bsdf_tables.bin

#include <algorithm>
#include <cmath>
#include <exception>
#include <iostream>
#include <numbers>
#include <string>
#include <vector>

#include <tbb/parallel_for.h>

#include "base/file.h"
#include "base/math.h"
#include "shared/bsdf_table_layout.h"

namespace {

using glm::dvec2;
using glm::dvec3;

/// Stands for a roughness or an aspect of zero, where the tables hold the limit.
constexpr double nearly_zero = 1e-3;

double sqr(double x) { return x * x; }
double schlick_weight(double cosine) { return sqr(sqr(1 - cosine)) * (1 - cosine); }

/// A Fibonacci lattice on a cylinder: x and y lie on the unit circle, and z is in (0, 1).
std::vector<dvec3> lattice(int count) {
    std::vector<dvec3> points;
    for (int i = 0; i < count; ++i) {
        const double angle = 2 * std::numbers::pi * std::numbers::phi * i;
        points.emplace_back(std::cos(angle), std::sin(angle), (i + 0.5) / count);
    }
    return points;
}

dvec3 sphere_point(const dvec3& on_cylinder, double z) { return {dvec2{on_cylinder} * std::sqrt(1 - z * z), z}; }

/// Where a function that rises from 0 to 1 over [0, 1] reaches `value`.
template <typename Function>
double invert(const Function& function, double value) {
    double low = 0;
    double high = 1;
    for (int step = 0; step < 56; ++step) {
        const double middle = (low + high) / 2;
        (function(middle) < value ? low : high) = middle;
    }
    return (low + high) / 2;
}

double ramp(double cosine, double width) { return cosine * (1 + width) / (cosine + width); }
double view_axis(double cosine, double width) { return (cosine + std::sqrt(ramp(cosine, width))) / 2; }

/// The wo at `coordinate` of the view axis.
dvec3 view_at(double coordinate, double width, const dvec2& heading = {1, 0}) {
    const double cosine = invert([&](double c) { return view_axis(c, width); }, coordinate);
    return sphere_point({heading, 0}, cosine);
}

/// A GGX surface seen from one direction.
class Microfacets {
public:
    Microfacets(const dvec3& wo, const dvec2& alpha)
        : stretch_{alpha, 1}, view_{glm::normalize(wo * stretch_)}, lambda_{lambda(wo)} {}

    dvec3 visible_normal(const dvec3& u) const {
        return glm::normalize((view_ + sphere_point(u, 1 - u.z * (1 + view_.z))) * stretch_);
    }

    /// G2 / G1: the chance that light from a visible microfacet leaves towards wi, on the side of sign `side`.
    double escape(const dvec3& wi, double side) const {
        return wi.z * side > 0 ? (1 + lambda_) / (1 + lambda_ + lambda(wi)) : 0;
    }

private:
    double lambda(const dvec3& w) const { return (glm::length(w * stretch_) / std::abs(w.z) - 1) / 2; }

    dvec3 stretch_, view_;
    double lambda_;
};

dvec2 reflection_albedo(const dvec3& wo, const dvec2& alpha, const std::vector<dvec3>& points) {
    const Microfacets surface{wo, alpha};
    dvec2 sum{0};
    for (const dvec3& u : points) {
        const dvec3 h = surface.visible_normal(u);
        sum += surface.escape(glm::reflect(-wo, h), 1) * dvec2{1, schlick_weight(glm::dot(wo, h))};
    }
    return {sum.x / static_cast<double>(points.size()), 1 + sum.y / sum.x - schlick_weight(wo.z)};
}

dvec2 glass_albedo(const dvec3& wo, double alpha, double eta, const std::vector<dvec3>& points) {
    const Microfacets surface{wo, dvec2{alpha}};
    dvec2 sum{0};
    for (const dvec3& u : points) {
        const dvec3 h = surface.visible_normal(u);
        const double reflected = surface.escape(glm::reflect(-wo, h), 1);
        const double c = glm::dot(wo, h);
        const double g2 = (sqr(eta) - 1) + sqr(c);
        if (g2 <= 0) {
            sum += reflected;
            continue;
        }
        const double g = std::sqrt(g2);
        const double fresnel = (sqr((c - g) / (c + g)) + sqr((sqr(eta) * c - g) / (sqr(eta) * c + g))) / 2;
        const double refracted = surface.escape(((c - g) * h - wo) / eta, -1);
        sum += dvec2{refracted, glm::mix(refracted, reflected, fresnel)};
    }
    return sum / static_cast<double>(points.size());
}

double sheen_albedo(const dvec3& wo, double roughness, const std::vector<dvec3>& points) {
    const double exponent = 1 / sqr(roughness);
    double sum = 0;
    for (const dvec3& u : points) {
        // Crowded towards the horizon, where a smooth sheen has all of its light.
        const dvec3 wi = sphere_point(u, sqr(u.z));
        const double sine2 = 1 - sqr(glm::normalize(wo + wi).z);
        sum += 2 * u.z * (2 + exponent) * std::pow(sine2, exponent / 2) * wi.z / (4 * (wi.z + wo.z - wi.z * wo.z));
    }
    return sum / static_cast<double>(points.size());
}

/// Appends `entry(coordinates)` for every node of a table. The axes go from the slowest to the fastest.
template <typename Function>
void tabulate(std::vector<dvec2>& entries, const std::vector<std::size_t>& axes, const Function& entry) {
    std::size_t count = 1;
    for (const std::size_t nodes : axes) count *= nodes;
    const std::size_t first = entries.size();
    entries.resize(first + count);
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t index) {
        std::vector<double> coordinates(axes.size());
        for (std::size_t axis = axes.size(), rest = index; axis-- > 0; rest /= axes[axis]) {
            coordinates[axis] = static_cast<double>(rest % axes[axis]) / static_cast<double>(axes[axis] - 1);
        }
        entries[first + index] = entry(coordinates);
    });
}

double squared_axis(double coordinate) { return sqr(std::max(coordinate, nearly_zero)); }

std::vector<dvec2> all_tables() {
    const std::vector<dvec3> fine = lattice(17711);
    const std::vector<dvec3> coarse = lattice(2584);
    std::vector<dvec2> entries;
    tabulate(entries, {GGX_TABLE_ROUGHNESSES, GGX_TABLE_VIEWS}, [&](const std::vector<double>& at) {
        const double alpha = squared_axis(at[0]);
        return reflection_albedo(view_at(at[1], alpha), dvec2{alpha}, fine);
    });
    tabulate(entries, {GLASS_TABLE_ETAS, GLASS_TABLE_ROUGHNESSES, GLASS_TABLE_VIEWS},
             [&](const std::vector<double>& at) {
                 const double s = (2 * at[0] - 1) * GLASS_TABLE_ETA_RANGE;
                 const double contrast = std::copysign(std::max(sqr(s), nearly_zero / 10), s);
                 const double alpha = squared_axis(at[1]);
                 const auto view = [&](double c) {
                     return glm::mix(view_axis(c, alpha), ramp(c, alpha * std::abs(contrast)), 0.25);
                 };
                 return glass_albedo(sphere_point({1, 0, 0}, invert(view, at[2])), alpha,
                                     (1 + contrast) / (1 - contrast), coarse);
             });
    tabulate(
        entries,
        {ANISOTROPIC_TABLE_ASPECTS, ANISOTROPIC_TABLE_AZIMUTHS, ANISOTROPIC_TABLE_ROUGHNESSES, ANISOTROPIC_TABLE_VIEWS},
        [&](const std::vector<double>& at) {
            const dvec2 alpha = squared_axis(at[2]) * dvec2{1, std::max(sqr(at[0]), nearly_zero)};
            const auto heading = [](double c) { return dvec2{c, std::sqrt(1 - c * c)}; };
            const auto azimuth = [&](double c) {
                return (2 * std::sqrt(c) + glm::normalize(heading(c) * alpha).x) / 3;
            };
            const dvec2 along = heading(invert(azimuth, at[1]));
            return reflection_albedo(view_at(at[3], glm::length(along * alpha), along), alpha, coarse);
        });
    tabulate(entries, {SHEEN_TABLE_ROUGHNESSES, SHEEN_TABLE_VIEWS}, [&](const std::vector<double>& at) {
        const double roughness = glm::mix(double{SHEEN_MIN_ROUGHNESS}, 1.0, sqr(at[0]));
        return dvec2{std::sqrt(sheen_albedo(view_at(at[1], roughness), roughness, fine)), 0};
    });
    return entries;
}

std::string packed(const std::vector<dvec2>& entries) {
    std::string bytes;
    for (const dvec2& entry : entries) {
        for (const double number : {entry.x, entry.y}) {
            const long fixed = std::lround(number * BSDF_TABLE_UNIT);
            bytes += static_cast<char>(fixed % 256);
            bytes += static_cast<char>(fixed / 256);
        }
    }
    return bytes;
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 2) {
        std::cerr << "usage: make_bsdf_tables engine/controller/bsdf_tables.bin\n";
        return 2;
    }
    try {
        angara::engine::write_file_atomically(argv[1], packed(all_tables()));
    } catch (const std::exception& error) {
        std::cerr << "error: " << error.what() << '\n';
        return 1;
    }
}
