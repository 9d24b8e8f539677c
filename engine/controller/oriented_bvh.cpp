#include "controller/oriented_bvh.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include <tbb/parallel_for.h>

#include "controller/wide_bvh.h"

namespace angara::engine {
namespace {

/// Axes and splits are chosen from about this many of a node's items.
constexpr std::size_t items_for_axes = 64, items_for_split = 1024;
constexpr int most_bins = 16;
/// Work on fewer items than this is not shared out.
constexpr std::size_t grain = 4096;

/// Its columns are the normals of a node's planes, in whole numbers up to this.
using Axes = glm::mat3;
constexpr float axis_length = 127;

/// An item, with its box along the axes of the node that is being made.
struct Entry {
    OrientedItem item;
    Bounds box;
};

using Entries = std::span<Entry>;

template <typename Visit>
void for_some(Entries entries, std::size_t about, const Visit& visit) {
    // An odd step, so that it does not fall on the same piece of each strand.
    const std::size_t step = entries.size() / about | 1;
    for (std::size_t i = 0; i < entries.size(); i += step) visit(entries[i]);
}

/// The third runs along the pieces, and the first is that in which they spread most across it.
Axes fit_axes(Entries entries) {
    dvec3 along{0}, mean{0};
    double count = 0;
    for_some(entries, items_for_axes, [&](const Entry& entry) {
        const dvec3 way{entry.item.capsule.end - entry.item.capsule.start};
        along += glm::dot(along, way) < 0 ? -way : way;
        mean += dvec3{entry.item.capsule.start} + 0.5 * way;
        ++count;
    });
    const dvec3 z = glm::length(along) > 0 ? glm::normalize(along) : dvec3{0, 0, 1};
    const dvec3 u = glm::normalize(glm::cross(z, std::abs(z.x) < 0.5 ? dvec3{1, 0, 0} : dvec3{0, 1, 0}));
    const dvec3 v = glm::cross(z, u);
    double difference = 0, product = 0;
    for_some(entries, items_for_axes, [&](const Entry& entry) {
        for (const vec4& sphere : {entry.item.capsule.start, entry.item.capsule.end}) {
            const dvec3 offset = dvec3{sphere} - mean / count;
            const double x = glm::dot(offset, u), y = glm::dot(offset, v);
            difference += x * x - y * y;
            product += 2 * x * y;
        }
    });
    // Half the angle of (difference, product), without trigonometry, whose last digits depend on the processor.
    const double size = std::sqrt(difference * difference + product * product);
    const dvec3 widest =
        difference >= 0 ? (size + difference) * u + product * v : product * u + (size - difference) * v;
    const dvec3 x = glm::length(widest) > 0 ? glm::normalize(widest) : u;
    const auto whole = [](const dvec3& axis) { return glm::round(vec3{axis} * axis_length); };
    return {whole(x), whole(glm::cross(z, x)), whole(z)};
}

void grow(Bounds& box, const Capsule& capsule, const Axes& axes) {
    for (const vec4& sphere : {capsule.start, capsule.end}) {
        const vec3 centre{sphere}, place = centre * axes;
        // Rounding has made an axis up to 0.87 longer. Here and in traversal, products err with the coordinates.
        const float reach = (axis_length + 1) * (sphere.w + leaf_padding * max_component(glm::abs(centre)));
        box.grow({place - reach, place + reach});
    }
}

struct Range {
    Entries entries;
    Bounds box;

    explicit Range(Entries own = {}) : entries(own) {
        for (const Entry& entry : entries) box.grow(entry.box);
    }
};

struct Bin {
    Bounds box;
    int count = 0;

    void add(const Bin& other) {
        box.grow(other.box);
        count += other.count;
    }
    double cost() const { return count > 0 ? half_area(box) * count : HUGE_VAL; }
};

/// Where the surface area heuristic parts the entries, which it sorts for that. With `evenly`, in their middle.
std::size_t split(Entries entries, bool evenly) {
    if (entries.size() == 2) return 1;
    Bounds centres;
    for_some(entries, items_for_split, [&](const Entry& entry) { centres.grow(entry.box.centre()); });
    const int bins = static_cast<int>(std::min<std::size_t>(most_bins, entries.size()));
    const vec3 scale = static_cast<float>(bins) / glm::max(centres.size(), 1e-20f);
    const auto bin_of = [&](const Entry& entry) {
        return glm::ivec3{glm::clamp((entry.box.centre() - centres.low) * scale, 0.0f, static_cast<float>(bins - 1))};
    };
    std::array<std::array<Bin, most_bins>, 3> filled;
    for_some(entries, items_for_split, [&](const Entry& entry) {
        const glm::ivec3 bin = bin_of(entry);
        for (int axis = 0; axis < 3; ++axis) filled[axis][bin[axis]].add({entry.box, 1});
    });

    double least = HUGE_VAL;
    int best_axis = 0, best_bin = 0;
    for (int axis = 0; axis < 3; ++axis) {
        std::array<double, most_bins> from{};
        Bin above, below;
        for (int bin = bins - 1; bin > 0; --bin) above.add(filled[axis][bin]), from[bin] = above.cost();
        for (int bin = 1; bin < bins; ++bin) {
            below.add(filled[axis][bin - 1]);
            if (const double cost = below.cost() + from[bin]; cost < least)
                least = cost, best_axis = axis, best_bin = bin;
        }
    }
    if (best_bin > 0 && !evenly) {
        const auto is_below = [&](const Entry& entry) { return bin_of(entry)[best_axis] < best_bin; };
        return std::partition(entries.begin(), entries.end(), is_below) - entries.begin();
    }
    std::ranges::nth_element(entries, entries.begin() + std::ssize(entries) / 2, {},
                             [&](const Entry& entry) { return entry.box.centre()[best_axis]; });
    return entries.size() / 2;
}

gpu::BvhNode pack_node(const WideNode& wide, const Axes& axes) {
    gpu::BvhNode node = quantise(wide, std::ldexp(1.0f, ORIENTED_BIAS - 127));
    for (int axis = 0; axis < 3; ++axis) {
        const glm::uvec3 bytes{axes[axis] + static_cast<float>(ORIENTED_ZERO)};
        const std::uint32_t exponent = (std::bit_cast<std::uint32_t>(node.axes[axis].cell) >> 23) - ORIENTED_BIAS;
        const std::uint32_t word = ORIENTED_NODE | exponent << 24 | bytes.z << 16 | bytes.y << 8 | bytes.x;
        // Not through a float, which need not keep the bits of a NaN.
        std::memcpy(&node.axes[axis].cell, &word, sizeof word);
    }
    return node;
}

class Builder {
public:
    Builder(Entries entries, std::span<const Capsule> keys) : all_(entries), keys_(keys), nodes_(entries.size()) {}

    std::vector<gpu::BvhNode> run(int levels) {
        std::vector<gpu::BvhNode> packed;
        if (all_.size() < 2) return packed;
        packed.push_back(nodes_[build(all_, levels)]);
        pack_below(0, packed);
        return packed;
    }

private:
    std::uint32_t place_of(Entries entries) const { return static_cast<std::uint32_t>(entries.data() - all_.data()); }

    void measure(Entries entries, const Axes& axes) const {
        const auto measure_one = [&](std::size_t i) {
            auto& [item, box] = entries[i];
            box = {};
            grow(box, item.capsule, axes);
            for (const Capsule& key : keys_.subspan(item.first_key, item.key_count)) grow(box, key, axes);
        };
        if (entries.size() > grain) return tbb::parallel_for(std::size_t{0}, entries.size(), measure_one);
        for (std::size_t i = 0; i < entries.size(); ++i) measure_one(i);
    }

    /// Returns its reference. A node lies at the place of its first split, which no other node has.
    std::uint32_t build(Entries entries, int levels) {
        if (entries.size() == 1) return BVH_LEAF + place_of(entries);
        const Axes axes = fit_axes(entries);
        measure(entries, axes);
        // An even split always leaves enough levels for the children.
        const bool evenly = std::bit_width(entries.size()) > 2 * static_cast<std::size_t>(levels - 1);

        std::array<Range, BVH_WIDTH> ranges;
        ranges[0].entries = entries;
        const std::size_t count = std::min<std::size_t>(BVH_WIDTH, entries.size());
        std::uint32_t place = 0;
        for (std::size_t made = 1; made < count; ++made) {
            Range& largest = *std::ranges::max_element(std::span{ranges}.first(made), {}, [&](const Range& range) {
                const auto size = static_cast<double>(range.entries.size());
                return size == 1 ? -1 : evenly ? size : half_area(range.box);
            });
            const std::size_t middle = entries.size() == count ? 1 : split(largest.entries, evenly);
            ranges.at(made) = Range{largest.entries.subspan(middle)};
            largest = Range{largest.entries.first(middle)};
            if (made == 1) place = place_of(ranges[1].entries);
        }
        std::ranges::stable_sort(std::span{ranges}.first(count), std::greater{},
                                 [](const Range& range) { return half_area(range.box); });

        WideNode wide{.count = static_cast<std::uint32_t>(count)};
        const auto build_child = [&](std::size_t i) {
            wide.slots.at(i) = {build(ranges.at(i).entries, levels - 1), ranges.at(i).box};
        };
        if (entries.size() > grain) {
            tbb::parallel_for(std::size_t{0}, count, build_child);
        } else {
            for (std::size_t i = 0; i < count; ++i) build_child(i);
        }
        nodes_[place] = pack_node(wide, axes);
        return place;
    }

    /// Siblings lie side by side.
    void pack_below(std::size_t parent, std::vector<gpu::BvhNode>& packed) const {
        const std::size_t first = packed.size();
        gpu::BvhNode node = packed[parent];
        for (std::uint32_t& child : node.children) {
            if (child >= BVH_LEAF) continue;
            packed.push_back(nodes_[child]);
            child = static_cast<std::uint32_t>(packed.size() - 1);
        }
        packed[parent] = node;
        for (std::size_t child = first, end = packed.size(); child < end; ++child) pack_below(child, packed);
    }

    Entries all_;
    std::span<const Capsule> keys_;
    std::vector<gpu::BvhNode> nodes_;
};

} // namespace

std::vector<gpu::BvhNode> build_oriented_bvh(std::span<OrientedItem> items, std::span<const Capsule> keys, int stack) {
    std::vector<Entry> entries(items.size());
    std::ranges::transform(items, entries.begin(), [](const OrientedItem& item) { return Entry{item}; });
    std::vector<gpu::BvhNode> nodes = Builder{entries, keys}.run(stack / (BVH_WIDTH - 1));
    std::ranges::transform(entries, items.begin(), &Entry::item);
    return nodes;
}

} // namespace angara::engine
