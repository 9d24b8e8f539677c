#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/math.h"

namespace angara::test {

/// A sampler passes when its p-value is above this. A thousand right samplers all pass 99 times in 100.
inline constexpr double significance = 1e-5;

/// Pearson's test: the chance that independent samples stray from the `expected` counts at least as far as the
/// `observed` counts do. Cells that expect fewer than five samples are pooled. Not for stratified samples.
double chi_square_p_value(std::span<const double> observed, std::span<const double> expected);

/// Cells of equal polar angle and azimuth around z, for testing sampled directions against their density.
/// Evaluate the density at `nodes()`, and hand the results to `p_value`.
class SphereGrid {
public:
    /// 2 rows^2 cells, each integrated with subdivisions^2 Gauss nodes. `subdivisions` is even. With an even number
    /// of rows, no cell straddles the horizon.
    SphereGrid(std::size_t rows, std::size_t subdivisions);

    const std::vector<engine::vec3>& nodes() const { return nodes_; }

    /// Over the sphere, of a function given at the nodes.
    double integral(std::span<const float> values) const;

    /// `samples` are those of `attempts` that did not fail; failures must match what the density lacks of 1.
    double p_value(std::span<const engine::vec3> samples, std::size_t attempts, std::span<const float> density) const;

private:
    std::size_t cell_of(const engine::vec3& direction) const;

    std::size_t rows_, nodes_in_cell_;
    /// Cell by cell.
    std::vector<engine::vec3> nodes_;
    std::vector<double> solid_angles_;
};

} // namespace angara::test
