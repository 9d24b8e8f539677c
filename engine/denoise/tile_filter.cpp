#include "denoise/tile_filter.h"

#include <algorithm>
#include <array>

namespace angara::engine {
namespace {

struct ProgramPart {
    std::string name;
    std::vector<std::string_view> files, kernels;
};

std::vector<ProgramPart> program_parts() {
    return {{"denoise-features",
             {"guides", "non_local_means", "outliers", "energy"},
             {"divide_shadow", "get_feature", "non_local_means", "combine_halves", "remove_outliers",
              "estimate_variance", "filter_pilot", "measure_energy", "limit_energy", "return_energy"}},
            {"denoise-transform", {"transform"}, {"construct_transform", "estimate_bandwidths"}},
            {"denoise-fit", {"fit"}, {"fit_windows"}},
            {"denoise-bandwidth", {"bandwidth"}, {"estimate_bias_and_variance", "calculate_bandwidth", "final_pass"}}};
}

constexpr std::size_t channel_bytes = gpu::CHANNEL_COUNT * sizeof(float);
constexpr std::size_t plane_bytes = gpu::PLANE_COUNT * sizeof(gpu::float4);
constexpr std::size_t block_bytes = gpu::BLOCK_PLANE_COUNT * sizeof(float);

int divide_up(int value, int divisor) { return (value + divisor - 1) / divisor; }

std::size_t block_count(int width, int height) {
    return std::size_t{1} * divide_up(width, DENOISE_BLOCK) * divide_up(height, DENOISE_BLOCK);
}

} // namespace

std::vector<ProgramSource> denoise_programs() {
    std::vector<ProgramSource> programs;
    for (const ProgramPart& part : program_parts()) {
        std::string text;
        for (const std::string_view file : part.files) text += fmt::format("#include \"denoise/{}.cl\"\n", file);
        programs.push_back({part.name, expand_includes(text), {}});
    }
    return programs;
}

TileFilter::Memory TileFilter::memory(int width, int height) {
    const std::size_t pixels = std::size_t{1} * width * height;
    return {sizeof(gpu::DenoisePass) + pixels * (channel_bytes + plane_bytes) +
                block_count(width, height) * block_bytes,
            pixels * plane_bytes};
}

int TileFilter::margin(const gpu::DenoiseTuning& tuning) {
    constexpr int features = 1 + GUIDE_SEARCH_RADIUS + PATCH_RADIUS;
    constexpr int pilots =
        features + OUTLIER_RADIUS + SPARSE_STRIDE * VARIANCE_RADIUS + PILOT_SEARCH_RADIUS + PATCH_RADIUS;
    const auto tried = std::span{tuning.bandwidths}.first(BANDWIDTH_COUNT);
    const int widest = std::ranges::max(tried, {}, &gpu::Bandwidth::radius).radius;
    const int estimate = pilots + std::max(widest, DENOISE_BLOCK + DENOISE_APRON) + widest + ERROR_RADIUS;
    const int result = estimate + 2 * tuning.bandwidths[BANDWIDTH_COUNT].radius;
    return (divide_up(result, DENOISE_BLOCK) + USUAL_LOSS_RADIUS + ENERGY_RADIUS) * DENOISE_BLOCK;
}

TileFilter::TileFilter(Device& device, int width, int height) : device_(device) {
    const std::size_t pixels = std::size_t{1} * width * height;
    pass_buffer_ = device.allocate(sizeof pass_, "the denoiser's settings");
    channels_ = device.allocate(pixels * channel_bytes, "the denoiser's input");
    planes_ = device.allocate(pixels * plane_bytes, "the denoiser");
    blocks_ = device.allocate(block_count(width, height) * block_bytes, "the denoiser's transforms");

    const std::vector<ProgramSource> programs = denoise_programs();
    device.build(programs);
    const std::array<const Buffer*, 6> arguments{&pass_buffer_, &channels_, &planes_, &planes_, &blocks_, &blocks_};
    std::size_t index = 0;
    for (const ProgramPart& part : program_parts()) {
        for (const std::string_view name : part.kernels)
            kernels_.emplace_back(&device.kernel(programs[index], name))->set_arguments(arguments);
        ++index;
    }
}

void TileFilter::begin(int width, int height, const gpu::DenoiseTuning& tuning) { pass_ = {width, height, 0, tuning}; }

void TileFilter::write_channel(int channel, std::span<const float> values) {
    device_.queue().write(channels_, std::as_bytes(values), channel * values.size_bytes());
}

void TileFilter::read_channel(int channel, std::span<float> values) {
    device_.queue().read(channels_, std::as_writable_bytes(values), channel * values.size_bytes());
}

void TileFilter::read_plane(int plane, std::span<float> values) {
    device_.queue().read(planes_, std::as_writable_bytes(values), plane * values.size_bytes());
}

void TileFilter::launch(std::string_view kernel, int spacing, int layers) {
    const std::size_t groups = std::size_t{1} * layers * divide_up(pass_.width, spacing * DENOISE_GROUP_WIDTH) *
                               divide_up(pass_.height, spacing * DENOISE_GROUP_HEIGHT);
    constexpr int group_size = DENOISE_GROUP_SIZE;
    device_.queue().launch(**std::ranges::find(kernels_, kernel, &Kernel::name), groups * group_size, group_size);
}

void TileFilter::choose_bandwidth(int index) {
    pass_.index = index;
    device_.queue().write_async(pass_buffer_, std::as_bytes(std::span{&pass_, 1}));
}

void TileFilter::filter() {
    constexpr int halves = 2;
    const std::span<const gpu::Bandwidth> bandwidths = pass_.tuning.bandwidths;
    choose_bandwidth(0);
    launch("divide_shadow", 1, halves);
    launch("get_feature", 1, gpu::SIGNAL_COUNT);
    launch("non_local_means", 1, halves * gpu::SIGNAL_COUNT);
    launch("combine_halves");

    launch("remove_outliers");
    launch("estimate_variance");
    launch("filter_pilot", 1, halves);
    launch("construct_transform", DENOISE_BLOCK);
    launch("estimate_bandwidths", DENOISE_BLOCK);

    for (int index = 0; index < BANDWIDTH_COUNT; ++index) {
        choose_bandwidth(index);
        launch("fit_windows", bandwidths[index].spacing, halves);
        launch("estimate_bias_and_variance");
    }
    launch("calculate_bandwidth");

    choose_bandwidth(BANDWIDTH_COUNT);
    launch("fit_windows", bandwidths[BANDWIDTH_COUNT].spacing);
    launch("final_pass");
    launch("measure_energy", DENOISE_BLOCK);
    launch("limit_energy", DENOISE_BLOCK);
    launch("return_energy");
}

} // namespace angara::engine
