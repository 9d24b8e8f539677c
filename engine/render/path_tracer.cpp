#include "render/path_tracer.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "render/filter.h"
#include "render/programs.h"

namespace angara::engine {
namespace {

template <typename T>
std::span<const std::byte> bytes_of(const T& value) {
    return std::as_bytes(std::span{&value, 1});
}

} // namespace

PathTracer::PathTracer(Device& device, const RendererOptions& options)
    : device_(device), pool_size_(options.pool_size), interactive_(options.interactive),
      steps_in_batch_(options.interactive ? 1 : 2), batches_in_flight_(options.interactive ? 2 : 3), log_(options.log) {
}

void PathTracer::begin_frame(const CompiledScene& scene, const RenderSettings& settings, const AovPlan& aovs,
                             const Film& film, const Guiding& guiding) {
    batches_.clear();
    host_memory_ = {};
    const MemoryNeed need = memory_need(scene, settings, aovs);
    check_fit(need, device_.info());
    if (device_.allocated_bytes() + need.total() > device_.info().memory) {
        // What the last frame left could stand in the way.
        scene_.make_room_for(scene);
        for (Buffer* buffer : {&film_, &pool_memory_, &pixel_list_, &guiding_}) *buffer = {};
    }
    const std::uint64_t sent = scene_.update(device_, scene);
    pixel_count_ = film.pixel_count();
    sum_channels_ = film.channels().size();
    training_sums_ = guiding.training ? guiding.training->sum_count : 0;
    allocate(need, settings, guiding);
    log_.print(LogLevel::detail, "{}: uploaded {} bytes; {} paths in flight", device_.info().name, sent, pool_.paths);

    const auto whole = [](int value) { return static_cast<std::uint32_t>(value); };
    const Window& window = film.window();
    gpu::Frame frame{scene_.layout(),
                     whole(settings.width),
                     whole(settings.height),
                     whole(window.x),
                     whole(window.y),
                     whole(window.width),
                     whole(window.height),
                     settings.seed,
                     whole(settings.max_bounces),
                     settings.transparent ? 1U : 0U,
                     settings.clamp.value_or(std::numeric_limits<float>::infinity()),
                     settings.clamp_indirect.value_or(std::numeric_limits<float>::infinity()),
                     settings.filter_glossy.value_or(0),
                     aovs.scale,
                     pool_.paths,
                     scene.graphs.arrays(),
                     pool_.connections,
                     static_cast<std::uint32_t>(sum_channels_),
                     aovs.second_half,
                     aovs.layout,
                     guiding.layout,
                     bounce_limits(settings)};
    if (const std::optional<TrainingPass>& pass = guiding.training) {
        // The same view, with fewer pixels and other random numbers.
        frame.window_x = frame.window_y = 0;
        frame.width = frame.window_width = pass->width;
        frame.height = frame.window_height = pass->height;
        frame.seed = pass->seed;
        frame.guiding.training.records = static_cast<std::uint32_t>(pool_.records / Arena::unit);
    }
    gpu::Work work{};
    tabulate_filter(guiding.training ? PixelFilter::box : settings.filter, work.filter);
    Queue& queue = device_.queue();
    queue.write_async(frame_, bytes_of(frame));
    queue.write_async(work_, bytes_of(work));
    if (!guiding.arena.bytes().empty()) queue.write(guiding_, guiding.arena.bytes());
    queue.zero(counters_);
    queue.zero(film_);
    // A path finds its layers empty, and leaves them so.
    if (aovs.light_passes) queue.zero(pool_memory_);

    const auto prepare = [&](const Stage& stage) {
        Kernel& kernel = device_.kernel(stage.program, stage.kernel);
        kernel.set_arguments(arguments());
        // PoCL compiles a kernel again for a small launch.
        const bool shrinks = stage.paths_per_item == 1 && device_.info().type != DeviceType::cpu;
        return Launch{&kernel, (pool_.paths - 1) / stage.paths_per_item + 1, shrinks};
    };
    step_.clear();
    std::vector<Stage> stages = step_stages(scene, settings, aovs);
    if (guiding.training) stages.back() = learn_stage();
    for (const Stage& stage : stages) step_.push_back(prepare(stage));
    for (const Stage& stage : reset_stages(stages)) queue.launch(*prepare(stage).kernel, pool_.paths, GROUP_SIZE);

    seen_ = {};
    counts_ = {};
    given_paths_ = given_units_ = first_pixel_ = end_pixel_ = 0;
}

std::size_t PathTracer::sum_bytes() const {
    return (training_sums_ > 0 ? training_sums_ : pixel_count_ * sum_channels_) * sizeof(std::uint64_t);
}

void PathTracer::ensure(Buffer& buffer, std::size_t bytes, std::string_view purpose) {
    if (buffer.size() >= bytes) return;
    buffer = {};
    buffer = device_.allocate(bytes, purpose);
}

void PathTracer::allocate(const MemoryNeed& need, const RenderSettings& settings, const Guiding& guiding) {
    ensure(frame_, sizeof(gpu::Frame), "the settings");
    ensure(work_, sizeof(gpu::Work), "the work units");
    ensure(counters_, sizeof(gpu::Counters), "the counters");
    ensure(film_, std::max(sum_bytes(), pixel_count_ * sum_channels_ * sizeof(std::uint64_t)), "the film");
    ensure(guiding_, guiding.arena.bytes().size(), "what has been learned");

    const DeviceInfo& info = device_.info();
    const std::uint64_t taken = std::max(need.total(), device_.allocated_bytes() - pool_memory_.size());
    const std::uint64_t free = info.memory - std::min(info.memory, taken);
    const PoolRequest request{.most_bytes = std::min(free, info.largest_buffer) / 2,
                              .frame_paths = std::uint64_t{pixel_count_} * settings.samples,
                              .chosen_paths = pool_size_,
                              .is_interactive = interactive_,
                              .is_training = guiding.training.has_value()};
    pool_ = choose_pool(need, info, request);
    ensure(pool_memory_, pool_.bytes, "the paths in flight");
}

std::vector<const Buffer*> PathTracer::arguments() const {
    std::vector<const Buffer*> arguments;
    for (const Buffer& buffer : scene_.buffers()) arguments.push_back(&buffer);
#define ANGARA_ARGUMENT(type, name) arguments.push_back(&name##_);
    FRAME_BUFFERS(ANGARA_ARGUMENT)
#undef ANGARA_ARGUMENT
    return arguments;
}

std::uint64_t PathTracer::room() const {
    // Once all paths have finished, the device no longer reads the ring's oldest entry.
    if (busy() && given_units_ - seen_.first_fresh_unit >= WORK_RING) return 0;
    // A step starts no more paths than the pool holds.
    const std::uint64_t enough = pool_.paths * steps_in_batch_ * batches_in_flight_;
    const std::uint64_t waiting = given_paths_ - counts_.started_paths;
    return waiting < enough ? enough + pool_.paths - waiting : 0;
}

void PathTracer::list_pixels(std::shared_ptr<const std::vector<std::uint32_t>> pixels) {
    listed_ = std::move(pixels);
    if (listed_) {
        ensure(pixel_list_, std::span{*listed_}.size_bytes(), "the list of pixels to sample");
        for (const Launch& launch : step_) launch.kernel->set_arguments(arguments());
        device_.queue().write(pixel_list_, std::as_bytes(std::span{*listed_}));
    }
    device_.queue().write_async(work_, bytes_of(gpu::uint{listed_ != nullptr}), offsetof(gpu::Work, listed));
}

void PathTracer::add_unit(const WorkUnit& unit) {
    const gpu::UnitRecord record{static_cast<std::uint32_t>(given_paths_), unit.first_pixel, unit.first_sample,
                                 unit.sample_count};
    Queue& queue = device_.queue();
    queue.write_async(work_, bytes_of(record), offsetof(gpu::Work, units) + given_units_ % WORK_RING * sizeof record);
    ++given_units_;
    given_paths_ += unit.paths();
    const std::array ends{given_units_, static_cast<std::uint32_t>(given_paths_)};
    static_assert(offsetof(gpu::Work, ticket_end) == offsetof(gpu::Work, unit_end) + sizeof(gpu::uint));
    queue.write_async(work_, bytes_of(ends), offsetof(gpu::Work, unit_end));

    if (!host_memory_.valid()) {
        // While the device works; and for the whole film, so that the same memory serves every time.
        host_memory_ = std::async(interactive_ ? std::launch::deferred : std::launch::async, &Queue::host_memory,
                                  &queue, sum_bytes(), interactive_);
    }

    const auto pixel = [&](std::uint32_t entry) { return listed_ ? listed_->at(entry) : entry; };
    const std::uint32_t first = pixel(unit.first_pixel);
    first_pixel_ = first_pixel_ == end_pixel_ ? first : std::min(first_pixel_, first);
    end_pixel_ = std::max(end_pixel_, pixel(unit.first_pixel + unit.pixel_count - 1) + 1);
}

void PathTracer::advance() {
    Queue& queue = device_.queue();
    const std::uint64_t unfinished = std::max<std::uint64_t>(given_paths_ - counts_.finished_paths, 1);
    for (std::uint64_t i = 0; i < steps_in_batch_; ++i) {
        for (const Launch& launch : step_)
            queue.launch(*launch.kernel, launch.shrinks ? std::min(launch.items, unfinished) : launch.items,
                         GROUP_SIZE);
    }
    batches_.push_back(queue.read_async(counters_, sizeof(gpu::Counters)));
    if (batches_.size() < batches_in_flight_) return;

    gpu::Counters now{};
    std::memcpy(&now, batches_.front().wait().data(), sizeof now);
    batches_.pop_front();
    update_counts(now);
}

void PathTracer::update_counts(const gpu::Counters& now) {
    counts_.started_paths += now.next_ticket - seen_.next_ticket;
    counts_.finished_paths = counts_.started_paths - now.next_rays - now.next_connections;
    counts_.rays += now.traced_rays - seen_.traced_rays;
    counts_.shadow_rays += now.traced_shadow_rays - seen_.traced_shadow_rays;
    counts_.limited_samples += now.limited_samples - seen_.limited_samples;
    counts_.invalid_samples += now.invalid_samples - seen_.invalid_samples;
    seen_ = now;
}

Sums PathTracer::take_sums() {
    Queue& queue = device_.queue();
    const std::size_t pixel_bytes = sum_channels_ * sizeof(std::uint64_t);
    const std::shared_ptr<void> memory = host_memory_.get();
    if (training_sums_ > 0) first_pixel_ = 0;
    const std::span values{static_cast<std::uint64_t*>(memory.get()),
                           training_sums_ > 0 ? training_sums_ : (end_pixel_ - first_pixel_) * sum_channels_};
    queue.read(film_, std::as_writable_bytes(values), first_pixel_ * pixel_bytes);
    queue.zero(film_);
    end_pixel_ = 0;
    return {std::exchange(first_pixel_, 0), values, memory};
}

} // namespace angara::engine
