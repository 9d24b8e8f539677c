// FBX and DAE animate single numbers, such as Euler angles, from which a transform follows. A scene has tracks of
// translations, quaternions and scales. So a reader describes each quantity as a function of time, and that is sampled.
#pragma once

#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "import/interchange/budget.h"
#include "scene/rig.h"

namespace angara::engine::interchange {

/// One number through time. Before the first key and after the last it stands still.
struct Curve {
    enum class Segment { hold, linear, bezier };

    struct Key {
        double time = 0, value = 0;
        /// How it goes on to the next key.
        Segment segment = Segment::linear;
        /// Bezier's handles: from the key to each, in seconds and in value.
        vec2 arriving{0}, leaving{0};
    };

    /// At least one.
    std::vector<Key> keys;

    /// The last key that is not later than `time`, or else the first.
    std::size_t key_before(double time) const;
    double at(double time) const;
};

/// Throws an input error unless it has keys, in the order of their times, and all is finite.
void check(const Curve& curve);

/// One of a file's animations.
struct Take {
    std::string name;
    /// The part of its curves that it plays, in seconds.
    double start = -std::numeric_limits<double>::infinity(), end = std::numeric_limits<double>::infinity();
    /// The curves' time that becomes the animation's 0.
    double origin = 0;
};

struct Moment {
    /// Without one, the pose in which the file was saved.
    std::optional<std::uint32_t> take;
    double time = 0;
};

/// By take: the curves on which a quantity depends.
using Drivers = std::map<std::uint32_t, std::set<const Curve*>>;

void merge(Drivers& drivers, const Drivers& more);

template <typename Value>
struct Varying {
    std::function<Value(const Moment&)> at;
    Drivers drivers;
};

template <typename Value>
Varying<Value> constant(Value value) {
    return {[value = std::move(value)](const Moment&) { return value; }};
}

/// Samples `values_at` at the curves' keys, and between them until straight lines follow it. Keys that are as dense as
/// frames were baked by their program, and get none between them.
Track sample_track(const Take& take, const std::set<const Curve*>& curves,
                   const std::function<std::vector<double>(double time)>& values_at, Budget& budget);

/// A track with `count` of each key's numbers, less the keys in the middle of a standstill.
Track slice(const Track& track, std::size_t first, std::size_t count);

} // namespace angara::engine::interchange
