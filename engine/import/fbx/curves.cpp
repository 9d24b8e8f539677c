#include "import/fbx/curves.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace angara::engine::fbx {
namespace {

using interchange::Curve;

/// Bits of `KeyAttrFlags`, as the SDK's FbxAnimCurveDef has them.
enum Flag : std::uint32_t {
    is_constant = 0x2,
    is_cubic = 0x8,
    takes_next_value = 0x100,
    has_tcb_tangents = 0x200,
    has_user_tangents = 0x400,
    is_flat_beside_equals = 0x1000,
    ignores_spacing = 0x2000,
    never_overshoots = 0x4000,
    has_right_weight = 0x1000000,
    has_next_left_weight = 0x2000000,
};

/// What a run of keys shares.
struct Attributes {
    std::uint32_t flags = 0;
    /// The slope to the right and the next key's to the left, per second; or tension, continuity and bias.
    vec3 data{0};

    /// The length of a handle, as a part of the way to the next key. Both are stored in the third number's bits.
    double weight(Flag flag) const {
        const auto bits = std::bit_cast<std::uint32_t>(data[2]);
        return (flags & flag) == 0 ? 1.0 / 3 : (flag == has_right_weight ? bits & 0xFFFF : bits >> 16) / 9999.0;
    }
};

std::vector<Attributes> read_attributes(const Document& document, const Record& record, std::size_t key_count) {
    const std::vector<std::int32_t> flags = document.integers(record["KeyAttrFlags"]);
    const std::vector<std::int32_t> runs = document.integers(record["KeyAttrRefCount"]);
    const std::vector<double> data = document.reals(record["KeyAttrDataFloat"]);
    // From 7.2 on, text gives each float's bits as an integer.
    const bool has_bits = !document.file().is_binary && document.file().version >= 7200;
    const auto to_float = [&](double stored) {
        if (!has_bits || stored != std::trunc(stored) || std::abs(stored) > UINT32_MAX)
            return static_cast<float>(stored);
        return std::bit_cast<float>(static_cast<std::uint32_t>(static_cast<std::int64_t>(stored)));
    };
    std::vector<Attributes> keys;
    for (std::size_t run = 0; run < std::min(flags.size(), runs.size()); ++run) {
        Attributes shared{static_cast<std::uint32_t>(flags[run])};
        for (int c = 0; c < 3 && 4 * run + 3 < data.size(); ++c) shared.data[c] = to_float(data[4 * run + c]);
        keys.resize(std::min(key_count, keys.size() + std::max(runs[run], 0)), shared);
    }
    keys.resize(key_count);
    return keys;
}

/// The straight lines from a key to its neighbours. At either end of the curve, one has no span.
struct Chords {
    double span_before = 0, span_after = 0, slope_before = 0, slope_after = 0;
};

Chords chords_at(const std::vector<Curve::Key>& keys, std::size_t i) {
    const Curve::Key &before = keys[i > 0 ? i - 1 : 0], &key = keys[i], &after = keys[std::min(i + 1, keys.size() - 1)];
    Chords chords{key.time - before.time, after.time - key.time};
    if (chords.span_before > 0) chords.slope_before = (key.value - before.value) / chords.span_before;
    if (chords.span_after > 0) chords.slope_after = (after.value - key.value) / chords.span_after;
    return chords;
}

/// A file does not store the slopes that its program finds by itself.
double automatic_slope(const Chords& chords, std::uint32_t flags, double weight_before, double weight_after) {
    const auto [span_before, span_after, before, after] = chords;
    const bool is_end = span_before <= 0 || span_after <= 0;
    if (is_end) return (flags & never_overshoots) != 0 ? 0 : before + after;
    if ((flags & is_flat_beside_equals) != 0 && (before == 0 || after == 0)) return 0;
    // From neighbour to neighbour, or else the mean of the two chords.
    const double slope = (flags & ignores_spacing) != 0
                             ? (before * span_before + after * span_after) / (span_before + span_after)
                             : (before + after) / 2;
    if ((flags & never_overshoots) == 0) return slope;
    if (before * after <= 0) return 0;
    return std::copysign(std::min({std::abs(slope), std::abs(before) / weight_before, std::abs(after) / weight_after}),
                         slope);
}

/// Kochanek and Bartels 1984. The slopes on the left and on the right.
glm::dvec2 tcb_slopes(const Chords& chords, const dvec3& tcb) {
    const double tension = tcb[0], continuity = tcb[1], bias = tcb[2];
    const double share = (1 - tension) * (chords.span_before > 0 && chords.span_after > 0 ? 0.5 : 1);
    const double before = share * (1 + bias) * chords.slope_before, after = share * (1 - bias) * chords.slope_after;
    return {(1 - continuity) * before + (1 + continuity) * after, (1 + continuity) * before + (1 - continuity) * after};
}

void add_handles(std::vector<Curve::Key>& keys, const std::vector<Attributes>& attributes) {
    for (std::size_t i = 0; i < keys.size(); ++i) {
        const Attributes &own = attributes[i], earlier = i > 0 ? attributes[i - 1] : Attributes{};
        const bool follows_cubic = (earlier.flags & is_cubic) != 0;
        if ((own.flags & is_cubic) == 0 && !follows_cubic) continue;
        const Chords chords = chords_at(keys, i);
        const double weight_before = earlier.weight(has_next_left_weight), weight_after = own.weight(has_right_weight);
        glm::dvec2 slopes{follows_cubic && (earlier.flags & has_tcb_tangents) == 0 ? earlier.data[1] : 0, 0};
        if ((own.flags & is_cubic) != 0) {
            slopes.y = own.data[0];
            if ((own.flags & has_tcb_tangents) != 0) {
                slopes = tcb_slopes(chords, own.data);
            } else if ((own.flags & has_user_tangents) == 0) {
                slopes = glm::dvec2{automatic_slope(chords, own.flags, weight_before, weight_after)};
            }
        }
        keys[i].arriving = -weight_before * chords.span_before * glm::dvec2{1, slopes.x};
        keys[i].leaving = weight_after * chords.span_after * glm::dvec2{1, slopes.y};
    }
}

} // namespace

double ticks_per_second(const RecordFile& file) {
    // FBX 2020 brought a second unit, and marks files in the old one with 127.
    const Record& header = file.root["FBXHeaderExtension"];
    const bool is_new =
        header["FBXHeaderVersion"].integer(0, 0) >= 1004 && header["OtherFlags"]["TCDefinition"].integer(0, 127) != 127;
    return is_new ? 141'120'000.0 : 46'186'158'000.0;
}

std::optional<Curve> read_curve(const Document& document, const Record& record) {
    const std::vector<double> times = document.reals(record["KeyTime"]);
    const std::vector<double> values = document.reals(record["KeyValueFloat"]);
    if (times.size() != values.size())
        fail(ErrorKind::input, "a curve has {} times and {} values", times.size(), values.size());
    if (times.empty()) return std::nullopt;
    document.budget().reserve(times.size(), sizeof(Curve::Key));
    const std::vector<Attributes> attributes = read_attributes(document, record, times.size());
    const double ticks = ticks_per_second(document.file());
    std::vector<Curve::Key> keys;
    keys.reserve(times.size());
    for (std::size_t i = 0; i < times.size(); ++i) keys.push_back({times[i] / ticks, values[i]});
    add_handles(keys, attributes);

    Curve curve;
    curve.keys.reserve(keys.size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
        const std::uint32_t flags = attributes[i].flags;
        if ((flags & is_cubic) != 0) keys[i].segment = Curve::Segment::bezier;
        if ((flags & is_constant) != 0) keys[i].segment = Curve::Segment::hold;
        curve.keys.push_back(keys[i]);
        if ((flags & is_constant) == 0 || (flags & takes_next_value) == 0 || i + 1 == keys.size()) continue;
        // It jumps just after its key.
        const double delay = std::min(1e-3, (keys[i + 1].time - keys[i].time) / 2);
        curve.keys.push_back({keys[i].time + delay, keys[i + 1].value, Curve::Segment::hold});
    }
    check(curve);
    return curve;
}

} // namespace angara::engine::fbx
