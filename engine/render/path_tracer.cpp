#include "render/path_tracer.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "device/hardware.h"
#include "render/filter.h"
#include "render/programs.h"

namespace angara::engine {
namespace {

/// A GPU needs many times its resident threads to hide each kernel's tail; a CPU wants the pool in its caches. Twice
/// as many paths are faster still, where they are small, and where no restart has to wait for a step.
std::uint64_t best_pool_size(const DeviceInfo& device, std::uint64_t path_bytes, bool interactive) {
    if (device.type == DeviceType::cpu) return std::uint64_t{device.compute_units} * 4096;
    return float_lanes(device) * (interactive ? 128 : std::clamp<std::uint64_t>((64 << 10) / path_bytes, 128, 256));
}

template <typename T>
std::span<const std::byte> bytes_of(const T& value) {
    return std::as_bytes(std::span{&value, 1});
}

} // namespace

PathTracer::PathTracer(Device& device, const RendererOptions& options)
    : device_(device), pool_size_(options.pool_size), interactive_(options.interactive),
      steps_in_batch_(options.interactive ? 1 : 4), batches_in_flight_(options.interactive ? 2 : 3), log_(options.log) {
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
    log_.print(LogLevel::detail, "{}: uploaded {} bytes; {} paths in flight", device_.info().name, sent, capacity_);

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
                     capacity_,
                     scene.graphs.arrays(),
                     static_cast<std::uint32_t>(sum_channels_),
                     aovs.second_half,
                     aovs.layout,
                     guiding.layout};
    if (const std::optional<TrainingPass>& pass = guiding.training) {
        // The same view, with fewer pixels and other random numbers.
        frame.window_x = frame.window_y = 0;
        frame.width = frame.window_width = pass->width;
        frame.height = frame.window_height = pass->height;
        frame.seed = pass->seed;
        frame.guiding.training.records = static_cast<std::uint32_t>(capacity_ * need.path_state / Arena::unit);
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
        return Launch{&kernel, (capacity_ - 1) / stage.paths_per_item + 1};
    };
    step_.clear();
    std::vector<Stage> stages = step_stages(scene, settings, aovs);
    if (guiding.training) stages.back() = learn_stage();
    for (const Stage& stage : stages) step_.push_back(prepare(stage));
    queue.launch(*prepare(reset_stage()).kernel, capacity_, GROUP_SIZE);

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
    const std::uint64_t most_paths =
        std::min(pool_size_ != 0 ? pool_size_ : best_pool_size(info, need.path_state, interactive_),
                 std::min(free, info.largest_buffer) / 2 / (need.path_state + need.path_planes));
    const auto whole_groups = [](std::uint64_t paths) {
        return (std::max<std::uint64_t>(paths, 1) + GROUP_SIZE - 1) / GROUP_SIZE * GROUP_SIZE;
    };
    std::uint64_t paths = whole_groups(std::min(most_paths, std::uint64_t{pixel_count_} * settings.samples));
    std::uint64_t bytes = paths * need.path_state;
    if (guiding.training) {
        // Fewer paths with their records fill the memory that the picture's will use.
        const std::uint64_t path_bytes = need.path_state + sizeof(gpu::PathRecord);
        bytes = std::max(whole_groups(most_paths) * need.path_state, GROUP_SIZE * path_bytes);
        paths = bytes / path_bytes / GROUP_SIZE * GROUP_SIZE;
    }
    capacity_ = static_cast<std::uint32_t>(paths);
    ensure(pool_memory_, bytes, "the paths in flight");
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
    const std::uint64_t enough = capacity_ * steps_in_batch_ * batches_in_flight_;
    const std::uint64_t waiting = given_paths_ - counts_.started_paths;
    return waiting < enough ? enough + capacity_ - waiting : 0;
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
    for (std::uint64_t i = 0; i < steps_in_batch_; ++i) {
        for (const Launch& launch : step_) queue.launch(*launch.kernel, launch.items, GROUP_SIZE);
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
