#include "import/interchange/curve.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace angara::engine::interchange {
namespace {

using Values = std::vector<double>;

/// In seconds. Keys that lie closer than the first are frames, and samples lie no closer than the second.
constexpr double longest_frame = 1.0 / 20, shortest_span = 1.0 / 240;
/// Of the range that a number covers.
constexpr double tolerance = 1e-4;

double bezier(double a, double b, double c, double d, double t) {
    const double u = 1 - t;
    return u * u * (u * a + 3 * t * b) + t * t * (3 * u * c + t * d);
}

double follow_bezier(const Curve::Key& from, const Curve::Key& to, double fraction) {
    // With both handles inside the span, time only grows along the curve.
    const double span = to.time - from.time;
    const double first = std::clamp(from.leaving.x / span, 0.0, 1.0);
    const double second = std::clamp(1 + to.arriving.x / span, 0.0, 1.0);
    double low = 0, high = 1;
    for (int step = 0; step < 30; ++step) {
        const double middle = (low + high) / 2;
        (bezier(0, first, second, 1, middle) <= fraction ? low : high) = middle;
    }
    return bezier(from.value, from.value + from.leaving.y, to.value + to.arriving.y, to.value, low);
}

/// The times of the keys within the take, each with whether a curve jumps there.
std::map<double, bool> key_times(const Take& take, const std::set<const Curve*>& curves, Budget& budget) {
    std::map<double, bool> times;
    for (const Curve* curve : curves) {
        const std::vector<Curve::Key>& keys = curve->keys;
        const std::size_t first = curve->key_before(take.start);
        for (std::size_t i = first; i < keys.size() && (i == first || keys[i - 1].time < take.end); ++i) {
            budget.reserve(1, sizeof(double));
            const bool jumps = i > 0 && keys[i].value != keys[i - 1].value &&
                               (keys[i - 1].segment == Curve::Segment::hold || keys[i - 1].time == keys[i].time);
            times[std::clamp(keys[i].time, take.start, take.end)] |= jumps;
        }
    }
    return times;
}

class Sampler {
public:
    Sampler(const Take& take, const std::function<Values(double)>& values_at, Budget& budget)
        : take_(take), values_at_(values_at), budget_(budget) {}

    Track run(const std::map<double, bool>& times) {
        std::vector<Sample> keys;
        for (const auto& [time, jumps] : times) {
            // Two keys at one time make the jump.
            if (jumps && !keys.empty()) keys.push_back({time, sample(std::nextafter(time, keys.back().time)).values});
            keys.push_back(sample(time));
        }
        find_tolerances(keys);
        for (std::size_t i = 0; i < keys.size(); ++i) {
            if (i > 0 && keys[i].time - keys[i - 1].time > longest_frame) refine(keys[i - 1], keys[i], 0);
            append(keys[i]);
        }
        return std::move(track_);
    }

private:
    struct Sample {
        double time;
        Values values;
    };

    Sample sample(double time) const {
        Values values = values_at_(time);
        budget_.reserve(1 + values.size(), sizeof(float));
        return {time, std::move(values)};
    }

    void find_tolerances(const std::vector<Sample>& keys) {
        for (std::size_t c = 0; c < keys.front().values.size(); ++c) {
            const auto [low, high] = std::ranges::minmax_element(keys, {}, [&](auto& key) { return key.values[c]; });
            const double rounding = 1e-7 * (1 + std::abs(high->values[c]));
            tolerances_.push_back(tolerance * (high->values[c] - low->values[c]) + rounding);
        }
    }

    bool is_straight(const Sample& from, const Sample& to) const {
        // Not the middle, where an eased move and two whole turns both meet the line.
        for (const double t : {0.29, 0.63}) {
            const Values values = sample(std::lerp(from.time, to.time, t)).values;
            for (std::size_t c = 0; c < values.size(); ++c) {
                if (std::abs(values[c] - std::lerp(from.values[c], to.values[c], t)) > tolerances_[c]) return false;
            }
        }
        return true;
    }

    /// Appends samples between the two.
    void refine(const Sample& from, const Sample& to, int depth) {
        constexpr int deepest = 16;
        if (depth == deepest || to.time - from.time < 2 * shortest_span || is_straight(from, to)) return;
        const Sample middle = sample(std::midpoint(from.time, to.time));
        refine(from, middle, depth + 1);
        append(middle);
        refine(middle, to, depth + 1);
    }

    void append(const Sample& key) {
        const auto narrowed = [&](double value) {
            if (!(std::abs(value) <= std::numeric_limits<float>::max()))
                fail(ErrorKind::input, "animation \"{:.200}\" reaches a number that is not finite", take_.name);
            return static_cast<float>(value);
        };
        track_.times.push_back(narrowed(key.time - take_.origin));
        for (const double value : key.values) track_.values.push_back(narrowed(value));
    }

    const Take& take_;
    const std::function<Values(double)>& values_at_;
    Budget& budget_;
    Values tolerances_;
    Track track_;
};

} // namespace

std::size_t Curve::key_before(double time) const {
    return std::max<std::ptrdiff_t>(std::ranges::upper_bound(keys, time, {}, &Key::time) - keys.begin(), 1) - 1;
}

double Curve::at(double time) const {
    const std::size_t index = key_before(time);
    const Key& from = keys[index];
    if (time <= from.time || index + 1 == keys.size() || from.segment == Segment::hold) return from.value;
    const Key& to = keys[index + 1];
    const double fraction = (time - from.time) / (to.time - from.time);
    return from.segment == Segment::linear ? std::lerp(from.value, to.value, fraction)
                                           : follow_bezier(from, to, fraction);
}

void check(const Curve& curve) {
    if (curve.keys.empty()) fail(ErrorKind::input, "a curve has no keys");
    for (const Curve::Key& key : curve.keys) {
        if (!std::isfinite(key.time + key.value + key.arriving.x + key.arriving.y + key.leaving.x + key.leaving.y))
            fail(ErrorKind::input, "a curve has a key that is not finite");
    }
    if (!std::ranges::is_sorted(curve.keys, {}, &Curve::Key::time))
        fail(ErrorKind::input, "a curve's keys are not in the order of their times");
}

void merge(Drivers& drivers, const Drivers& more) {
    for (const auto& [take, curves] : more) drivers[take].insert(curves.begin(), curves.end());
}

Track sample_track(const Take& take, const std::set<const Curve*>& curves,
                   const std::function<std::vector<double>(double time)>& values_at, Budget& budget) {
    return Sampler{take, values_at, budget}.run(key_times(take, curves, budget));
}

Track slice(const Track& track, std::size_t first, std::size_t count) {
    const std::size_t width = track.width();
    const auto values = [&](std::size_t key) { return track.values.data() + key * width + first; };
    const auto repeats = [&](std::size_t key) { return std::equal(values(key), values(key) + count, values(key - 1)); };
    Track part;
    for (std::size_t key = 0; key < track.times.size(); ++key) {
        if (key > 0 && key + 1 < track.times.size() && repeats(key) && repeats(key + 1)) continue;
        part.times.push_back(track.times[key]);
        part.values.insert(part.values.end(), values(key), values(key) + count);
    }
    return part;
}

} // namespace angara::engine::interchange
