#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <string_view>

#include "angara/dataset_options.h"
#include "base/hash.h"
#include "base/math.h"

namespace angara::engine::arrangement {

inline constexpr double pi = std::numbers::pi;

/// SplitMix64 (Steele et al. 2014). C++ leaves the order of a call's arguments and of an operator's operands open, so
/// an expression draws only once, unless it is a list in braces.
class Rng {
public:
    explicit Rng(std::uint64_t seed) : state_(seed) {}

    /// A stream of its own for one purpose, so that what else is drawn does not change it. This one is not advanced.
    Rng stream(std::string_view purpose, std::uint64_t item = 0) const {
        return Rng{Rng{Rng{state_ ^ digest(purpose).low}.bits() + item}.bits()};
    }

    std::uint64_t bits() {
        std::uint64_t z = state_ += 0x9e3779b97f4a7c15;
        z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
        z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
        return z ^ (z >> 31);
    }

    double uniform(double low = 0, double high = 1) {
        return low + (high - low) * (static_cast<double>(bits() >> 11) * 0x1p-53);
    }
    double uniform(const Interval& range) { return uniform(range.low, range.high); }
    double log_uniform(double low, double high) { return low * std::pow(high / low, uniform()); }
    double angle() { return uniform(0, 2 * pi); }
    bool chance(double probability) { return uniform() < probability; }
    std::size_t below(std::size_t count) { return bits() % count; }
    /// With both ends.
    int between(int low, int high) { return low + static_cast<int>(below(high - low + 1)); }

    /// Spread evenly by area between these elevations, and these angles from +Z towards +X, in degrees.
    dvec3 direction(const Interval& elevation = {-90, 90}, const Interval& azimuth = {0, 360}) {
        const double up = uniform(std::sin(elevation.low * pi / 180), std::sin(elevation.high * pi / 180));
        const double around = uniform(azimuth) * pi / 180, across = std::sqrt(std::max(1 - up * up, 1e-18));
        return {across * std::sin(around), up, across * std::cos(around)};
    }

private:
    std::uint64_t state_;
};

/// One of `count` directions that lie evenly on the sphere, along a Fibonacci spiral from the top.
inline dvec3 spiral_direction(int index, int count) {
    const double up = 1 - (2.0 * index + 1) / count, across = std::sqrt(1 - up * up);
    const double around = 2 * pi * std::numbers::phi * index;
    return {across * std::cos(around), up, across * std::sin(around)};
}

} // namespace angara::engine::arrangement
