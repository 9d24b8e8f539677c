#include "guiding/learner.h"

#include <utility>

#include "guiding/distributions.h"

namespace angara::engine {
namespace {

template <typename T>
constexpr std::size_t words_of = sizeof(T) / sizeof(std::uint64_t);

/// Removes them from the front of `sums`.
template <typename T>
std::span<const T> take(std::span<const std::uint64_t>& sums, std::size_t count) {
    const std::span taken{reinterpret_cast<const T*>(sums.data()), count};
    sums = sums.subspan(count * words_of<T>);
    return taken;
}

} // namespace

Learner::Learner(Schedule schedule, std::uint32_t seed)
    : schedule_(std::move(schedule)), seed_(seed), learned_(std::make_shared<Guiding>()),
      brightness_(schedule_.width, schedule_.height) {}

std::shared_ptr<const Guiding> Learner::begin_pass() {
    const auto pass = std::make_shared<Guiding>(*learned_);
    pass_ = pass;
    gpu::GuidingLayout& layout = pass->layout;
    layout.importance_width = schedule_.width;
    layout.importance_height = schedule_.height;
    layout.training.nodes = NO_INDEX;
    // Seeds that nobody types, so that these paths are not the picture's.
    TrainingPass& training = pass->training.emplace(
        TrainingPass{schedule_.width, schedule_.height, SURVEYED_SAMPLES, ~seed_ + 0x9e3779b9U * (passes_ + 1)});
    training.sum_count = std::size_t{training.width} * training.height * SURVEYED_SAMPLES * words_of<gpu::SurveyedPath>;
    if (passes_ == 0) return pass;

    // All of its samples use the latest generation, or before the first, the survey's importance alone.
    layout.generations[0] = layout.generation_count > 0
                                ? layout.generations[layout.generation_count - 1]
                                : gpu::Generation{0, NO_INDEX, 0, pass->arena.append(brightness_.importance())};
    layout.generations[0].first_sample = 0;
    const GenerationPlan& plan = schedule_.generations.at(std::exchange(layout.generation_count, 1));

    const RegionTree tree = build_region_tree(points_, plan.regions);
    region_count_ = tree.axes.size();
    layout.training.nodes = pass->arena.append(tree.nodes);
    layout.training.regions = pass->arena.allocate<gpu::Region>(region_count_);
    for (std::size_t i = 0; i < region_count_; ++i)
        pass->arena.at<gpu::Region>(layout.training.regions)[i].axis = tree.axes[i];
    training.samples = plan.training_samples;
    training.sum_count += region_count_ * words_of<gpu::RegionSums>;
    return pass;
}

void Learner::end_pass(std::span<const std::uint64_t> sums) {
    const std::size_t pixels = std::size_t{schedule_.width} * schedule_.height;
    const auto surveyed = take<gpu::SurveyedPath>(sums, pixels * SURVEYED_SAMPLES);
    if (passes_ < schedule_.generations.size())
        points_ = surveyed_points(surveyed, schedule_.generations[passes_].regions * points_in_region);
    brightness_.add(surveyed);
    if (passes_++ == 0) return;

    const auto next = std::make_shared<Guiding>(Guiding{{}, learned_->layout});
    // With room for the importance, since this is megabytes to copy.
    next->arena.reserve(pass_->arena.bytes().size() + 2 * pixels * sizeof(float));
    next->arena = pass_->arena;
    gpu::GuidingLayout& layout = next->layout;
    const GenerationPlan& plan = schedule_.generations.at(layout.generation_count);
    const gpu::TrainingLayout& trained = pass_->layout.training;
    fit_regions({next->arena.at<gpu::Region>(trained.regions), region_count_},
                take<gpu::RegionSums>(sums, region_count_), static_cast<double>(pixels * plan.training_samples));
    layout.generations[layout.generation_count++] = {plan.first_sample, trained.nodes, trained.regions,
                                                     next->arena.append(brightness_.importance())};
    layout.importance_width = schedule_.width;
    layout.importance_height = schedule_.height;
    learned_ = next;
}

} // namespace angara::engine
