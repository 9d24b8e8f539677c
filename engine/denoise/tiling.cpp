#include "denoise/tiling.h"

#include <algorithm>
#include <optional>

#include "base/error.h"
#include "base/text.h"
#include "denoise/tile_filter.h"
#include "denoise/tuning.h"

namespace angara::engine {
namespace {

using glm::ivec2;

/// Margins are filtered once for each tile that they touch, so small tiles multiply the work. The first factor is worth
/// leaving most of a device's memory to others, and the second is the most that is accepted.
constexpr double modest_work = 2, most_work = 5;

/// A way to cut one side of the picture.
struct Cut {
    int extent;
    /// The lengths of all tiles with their margins, over the side's.
    double work;
};

/// Into whole blocks and about equal parts, the longest first.
std::vector<Cut> cuts_of(int length, int margin) {
    std::vector<Cut> cuts;
    const int blocks = (length + DENOISE_BLOCK - 1) / DENOISE_BLOCK;
    for (int parts = 1; parts <= blocks; ++parts) {
        const int extent = (blocks + parts - 1) / parts * DENOISE_BLOCK;
        if (!cuts.empty() && cuts.back().extent == extent) continue;
        double covered = 0;
        for (int low = 0; low < length; low += extent)
            covered += std::min(low + extent + margin, length) - std::max(low - margin, 0);
        if (covered > most_work * length) break;
        cuts.push_back({extent, covered / length});
    }
    return cuts;
}

struct Candidate {
    DenoiseTiling tiling;
    double work;
};

/// All that are accepted, the fastest first.
std::vector<Candidate> candidates_for(ivec2 size, int margin) {
    std::vector<Candidate> candidates;
    const std::vector<Cut> rows = cuts_of(size.y, margin);
    for (const Cut& x : cuts_of(size.x, margin)) {
        for (const Cut& y : rows) {
            if (x.work * y.work <= most_work)
                candidates.push_back({{size, {x.extent, y.extent}, margin}, x.work * y.work});
        }
    }
    std::ranges::stable_sort(candidates, {}, &Candidate::work);
    return candidates;
}

/// A GPU holds a 1080p frame in one tile. A CPU's memory is shared with everything else.
std::uint64_t modest_memory(const DeviceInfo& device) {
    return std::min(std::uint64_t{device.type == DeviceType::cpu ? 1024U : 1800U} << 20, device.memory / 4);
}

std::optional<DenoiseTiling> fastest_within(std::span<const Candidate> candidates, double work, std::uint64_t memory,
                                            std::uint64_t largest_buffer) {
    for (const Candidate& candidate : candidates) {
        const ivec2 largest = candidate.tiling.largest();
        const TileFilter::Memory need = TileFilter::memory(largest.x, largest.y);
        if (candidate.work <= work && need.total <= memory && need.largest_buffer <= largest_buffer)
            return candidate.tiling;
    }
    return std::nullopt;
}

} // namespace

ivec2 DenoiseTiling::largest() const {
    // Of two tiles in a row, each has only one margin.
    const ivec2 neighbours = min((size + extent - 1) / extent - 1, 2);
    return min(extent + neighbours * margin, size);
}

std::uint64_t DenoiseTiling::bytes() const { return TileFilter::memory(largest().x, largest().y).total; }

std::vector<DenoiseTile> DenoiseTiling::tiles() const {
    std::vector<DenoiseTile> tiles;
    for (ivec2 low{0}; low.y < size.y; low.y += extent.y) {
        for (low.x = 0; low.x < size.x; low.x += extent.x) {
            const ivec2 high = min(low + extent, size), outer_low = max(low - margin, 0);
            tiles.push_back({low, high, outer_low, min(high + margin, size) - outer_low});
        }
    }
    return tiles;
}

DenoiseTiling choose_tiling(ivec2 size, int margin, const DeviceInfo& device) {
    const std::vector<Candidate> candidates = candidates_for(size, margin);
    if (const auto tiling = fastest_within(candidates, modest_work, modest_memory(device), device.largest_buffer))
        return *tiling;
    if (const auto tiling = fastest_within(candidates, most_work, device.memory, device.largest_buffer)) return *tiling;

    const Candidate smallest =
        std::ranges::min(candidates, {}, [](const Candidate& one) { return one.tiling.bytes(); });
    fail(ErrorKind::device,
         "the denoiser needs {} for {}x{} pixels and device {} ({}) has {}, at most {} in one buffer; try a larger "
         "--memory-limit, or --denoiser oidn",
         format_bytes(smallest.tiling.bytes()), size.x, size.y, device.index, device.name, format_bytes(device.memory),
         format_bytes(std::min(device.largest_buffer, device.memory)));
}

void check_denoiser_fits(int width, int height, std::span<const DeviceInfo> devices) {
    for (const DeviceInfo& device : devices) {
        try {
            choose_tiling({width, height}, TileFilter::margin(default_denoise_tuning()), device);
            return;
        } catch (const Error&) {
            if (&device == &devices.back()) throw;
        }
    }
}

} // namespace angara::engine
