#include "arrangement/sizes.h"

#include <algorithm>

#include "arrangement/rng.h"

namespace angara::engine::arrangement {
namespace {

/// Models whose sizes differ by no more than this factor are taken to be in one unit.
constexpr double widest_ratio = 8;
/// Where even the smallest is longer than this, that unit is taken to be the millimetre, as in BOP's and CAD models.
constexpr double longest_in_metres = 10;
constexpr double usual_size = 0.2;

/// The files' sizes times a factor, or else sizes from a range.
struct Rule {
    double factor = 1;
    std::optional<Interval> range;
};

Rule guess_rule(std::span<const SizedModel> models, std::optional<double> room, const Log& log) {
    std::vector<double> sizes;
    for (const SizedModel& model : models) {
        if (!model.is_distractor && !model.given) sizes.push_back(model.own);
    }
    if (sizes.empty()) return {};
    const double least = std::ranges::min(sizes), most = std::ranges::max(sizes);
    const auto tell = [&](const std::string& decision) {
        log.print(LogLevel::notice, "The models are {:.3g} to {:.3g} m long; {} (see --model-size and --keep-sizes)",
                  least, most, decision);
    };
    const double factor = least > longest_in_metres ? 1e-3 : 1;
    if (most <= widest_ratio * least && (!room || factor * most <= *room / 2)) {
        if (factor != 1) tell("taking their unit to be the millimetre");
        return {factor};
    }
    const double size = room ? std::min(usual_size, *room / 6) : usual_size;
    tell(fmt::format("making each about {:.2g} m", size));
    return {.range = Interval{0.75 * size, 1.25 * size}};
}

} // namespace

double choose_sizes(std::span<SizedModel> models, const ArrangementOptions& options, std::optional<double> room,
                    const Log& log) {
    const auto apply = [](const Rule& rule, SizedModel& model) {
        model.chosen =
            model.given.value_or(rule.range ? Rng{0}.stream(model.name).uniform(*rule.range) : rule.factor * model.own);
    };
    Rule rule{.range = options.model_size};
    if (!options.model_size && !options.keep_sizes) rule = guess_rule(models, room, log);
    std::vector<double> sizes;
    for (SizedModel& model : models) {
        apply(rule, model);
        if (!model.is_distractor) sizes.push_back(model.chosen);
    }
    std::ranges::sort(sizes);
    const double median = sizes.at(sizes.size() / 2);
    for (SizedModel& model : models) {
        if (model.is_distractor && !options.keep_sizes) apply({.range = Interval{0.6 * median, 1.3 * median}}, model);
    }
    return median;
}

} // namespace angara::engine::arrangement
