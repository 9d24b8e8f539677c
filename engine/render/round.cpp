#include "render/round.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

namespace angara::engine {

std::uint32_t RoundPlan::sample_count() const {
    std::uint32_t samples = work.sample_count;
    for (const WorkUnit& run : work.more) samples += run.sample_count;
    return samples;
}

void RoundPlan::shift(std::uint32_t samples) {
    work.first_sample += samples;
    for (WorkUnit& run : work.more) run.first_sample += samples;
}

RoundPlan plan_round(const Film& film, std::span<const std::uint32_t> goals, std::uint32_t end) {
    const std::uint32_t pixel_count = film.pixel_count();
    const auto goal_of = [&](std::uint32_t pixel) { return goals.empty() ? end : std::min(goals[pixel], end); };
    const SampleRun& held = film.open_run();
    const auto [least, most] = held.range();
    if (goals.empty() && least == most) return {{pixel_count, least, std::max(end, least) - least}};

    // The few counts at which the set of pixels changes.
    tbb::enumerable_thread_specific<std::vector<std::uint32_t>> found;
    tbb::parallel_for(tbb::blocked_range<std::uint32_t>{0, pixel_count}, [&](const auto& range) {
        std::vector<std::uint32_t>& borders = found.local();
        for (std::uint32_t pixel = range.begin(); pixel != range.end(); ++pixel) {
            if (held.samples(pixel) >= goal_of(pixel)) continue;
            for (const std::uint32_t border : {held.samples(pixel), goal_of(pixel)}) {
                if (std::ranges::find(borders, border) == borders.end()) borders.push_back(border);
            }
        }
    });
    std::set<std::uint32_t> borders;
    for (const std::vector<std::uint32_t>& some : found) borders.insert(some.begin(), some.end());
    if (borders.empty()) return {};
    const std::vector<std::uint32_t> levels{borders.begin(), borders.end()};
    RoundPlan plan{.work = {0, levels[0], levels[1] - levels[0]}, .lag = most - levels[0]};
    plan.work.least_samples = std::max(plan.lag, 1U);

    const auto takes_part = [&](std::uint32_t pixel, std::size_t run) {
        return held.samples(pixel) <= levels[run] && goal_of(pixel) > levels[run];
    };
    std::vector<WorkUnit> runs(levels.size() - 1);
    tbb::parallel_for(std::size_t{0}, runs.size(), [&](std::size_t run) {
        std::uint32_t size = 0;
        for (std::uint32_t pixel = 0; pixel < pixel_count; ++pixel) size += takes_part(pixel, run) ? 1 : 0;
        runs[run] = {0, size, levels[run], levels[run + 1] - levels[run]};
    });
    std::uint32_t listed = 0;
    for (WorkUnit& run : runs) run.first_pixel = std::exchange(listed, listed + run.pixel_count);
    std::vector<std::uint32_t> pixels(listed);
    tbb::parallel_for(std::size_t{0}, runs.size(), [&](std::size_t run) {
        for (std::uint32_t pixel = 0, entry = runs[run].first_pixel; pixel < pixel_count; ++pixel) {
            if (takes_part(pixel, run)) pixels[entry++] = pixel;
        }
    });
    std::erase_if(runs, [](const WorkUnit& run) { return run.pixel_count == 0; });
    plan.work.pixel_count = runs.front().pixel_count;
    plan.work.more.assign(runs.begin() + 1, runs.end());
    plan.pixels = std::make_shared<const std::vector<std::uint32_t>>(std::move(pixels));
    return plan;
}

void Round::count(std::span<const WorkUnit> units, Film& film) const {
    // By where the gain changes, so that a pixel is visited once however many passes it had.
    std::map<std::uint32_t, std::uint32_t> changes;
    for (const WorkUnit& unit : units) {
        changes[unit.first_pixel] += unit.sample_count;
        changes[unit.first_pixel + unit.pixel_count] -= unit.sample_count;
    }
    std::uint32_t first = 0, gain = 0;
    for (const auto& [end, change] : changes) {
        if (gain > 0 && pixels) film.count(std::span{*pixels}.subspan(first, end - first), gain);
        if (gain > 0 && !pixels) film.count(first, end - first, gain);
        first = end;
        gain += change;
    }
}

} // namespace angara::engine
