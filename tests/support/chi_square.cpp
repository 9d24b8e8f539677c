#include "support/chi_square.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <stdexcept>

namespace angara::test {
namespace {

using std::numbers::pi;

/// Below this many samples, a count is too far from normally distributed for Pearson's statistic.
constexpr double least_expected = 5;

/// The upper tail of the chi-square distribution: Abramowitz and Stegun, 26.4.4 and 26.4.5.
double chi_square_tail(double statistic, int degrees) {
    if (!std::isfinite(statistic)) return 0;
    if (statistic <= 0) return 1;
    const double x = statistic / 2;
    double tail = degrees % 2 == 1 ? std::erfc(std::sqrt(x)) : 0;
    for (int twice = degrees % 2; twice < degrees; twice += 2) {
        const double power = twice / 2.0;
        tail += std::exp(power * std::log(x) - x - std::lgamma(power + 1));
    }
    return tail;
}

/// Node `index` of `count` in [0, 1], by the two-point Gauss rule in each of count / 2 steps.
double gauss_node(std::size_t index, std::size_t count) {
    const double middle = static_cast<double>(index | 1);
    return (middle + (index % 2 == 0 ? -1 : 1) * std::numbers::inv_sqrt3) / static_cast<double>(count);
}

} // namespace

double chi_square_p_value(std::span<const double> observed, std::span<const double> expected) {
    if (observed.size() != expected.size()) throw std::invalid_argument{"chi-square: the counts differ in length"};
    double statistic = 0;
    int cells = 0;
    double pool_observed = 0;
    double pool_expected = 0;
    for (std::size_t i = 0; i < observed.size(); ++i) {
        if (expected[i] < least_expected) {
            pool_observed += observed[i];
            pool_expected += expected[i];
        } else {
            statistic += std::pow(observed[i] - expected[i], 2) / expected[i];
            ++cells;
        }
    }
    // A small pool still counts, so that samples where the density is zero are noticed.
    statistic += std::pow(pool_observed - pool_expected, 2) / std::max(pool_expected, least_expected);
    if (pool_expected >= least_expected) ++cells;
    if (cells < 2) throw std::invalid_argument{"chi-square: fewer than two cells expect samples; use a finer grid"};
    return chi_square_tail(statistic, cells - 1);
}

SphereGrid::SphereGrid(std::size_t rows, std::size_t subdivisions)
    : rows_{rows}, nodes_in_cell_{subdivisions * subdivisions} {
    if (subdivisions % 2 != 0) throw std::invalid_argument{"a sphere grid needs an even number of subdivisions"};
    const double step = pi / static_cast<double>(rows);
    for (std::size_t cell = 0; cell < 2 * rows * rows; ++cell) {
        const std::size_t row = cell / (2 * rows);
        const std::size_t column = cell % (2 * rows);
        for (std::size_t node = 0; node < nodes_in_cell_; ++node) {
            const double theta = step * (static_cast<double>(row) + gauss_node(node / subdivisions, subdivisions));
            const double phi =
                step * (static_cast<double>(column) + gauss_node(node % subdivisions, subdivisions)) - pi;
            nodes_.emplace_back(std::sin(theta) * std::cos(phi), std::sin(theta) * std::sin(phi), std::cos(theta));
            solid_angles_.push_back(std::sin(theta) * step * step / static_cast<double>(nodes_in_cell_));
        }
    }
}

double SphereGrid::integral(std::span<const float> values) const {
    if (values.size() != nodes_.size()) throw std::invalid_argument{"a sphere grid needs one value for each node"};
    return std::inner_product(values.begin(), values.end(), solid_angles_.begin(), 0.0);
}

std::size_t SphereGrid::cell_of(const engine::vec3& direction) const {
    const double x = direction.x;
    const double y = direction.y;
    const double steps = static_cast<double>(rows_) / pi;
    const auto row = static_cast<std::size_t>(steps * std::atan2(std::hypot(x, y), double{direction.z}));
    const auto column = static_cast<std::size_t>(steps * (std::atan2(y, x) + pi));
    return std::min(row, rows_ - 1) * 2 * rows_ + std::min(column, 2 * rows_ - 1);
}

double SphereGrid::p_value(std::span<const engine::vec3> samples, std::size_t attempts,
                           std::span<const float> density) const {
    const auto total = static_cast<double>(attempts);
    std::vector<double> observed(2 * rows_ * rows_);
    std::vector<double> expected(observed.size());
    observed.push_back(total - static_cast<double>(samples.size()));
    expected.push_back(std::max(total * (1 - integral(density)), 0.0));
    for (const engine::vec3& sample : samples) {
        if (!std::isfinite(sample.x + sample.y + sample.z)) return 0;
        ++observed[cell_of(sample)];
    }
    for (std::size_t node = 0; node < nodes_.size(); ++node) {
        expected[node / nodes_in_cell_] += total * density[node] * solid_angles_[node];
    }
    return chi_square_p_value(observed, expected);
}

} // namespace angara::test
