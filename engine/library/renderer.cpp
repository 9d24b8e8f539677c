// The public Renderer and Image.

#include "angara/renderer.h"

#include <atomic>
#include <exception>

#include "controller/scene_controller.h"
#include "image/composite.h"
#include "library/scene_state.h"
#include "session/report.h"

namespace angara {

using namespace detail;

struct detail::ImageState {
    engine::Image image;
    int samples_per_pixel;
    engine::OutputOptions output;
};

Window Image::window() const { return Access::state(*this).image.window; }

int Image::samples_per_pixel() const { return Access::state(*this).samples_per_pixel; }

std::vector<std::string> Image::channel_names() const {
    std::vector<std::string> names;
    for (const engine::Channel& each : Access::state(*this).image.channels) {
        if (!engine::is_compositing_channel(each.name)) names.push_back(each.name);
    }
    return names;
}

std::span<const float> Image::channel(std::string_view name) const {
    const engine::Channel* found = Access::state(*this).image.find(name);
    if (!found || engine::is_compositing_channel(name)) refuse("the image has no channel \"{}\"", name);
    return found->values;
}

void Image::save(const std::filesystem::path& path, const SaveOptions& options) const {
    engine::Overrides overrides{.exposure = options.exposure, .half = options.half, .compression = options.compression};
    overrides.transparent_glass = options.transparent_glass;
    if (!std::isfinite(options.exposure.value_or(0))) refuse("the exposure is not finite");
    if (options.tonemap) overrides.tonemap = engine::parse_tonemap(*options.tonemap);
    if (const auto& color = options.background) {
        for (const float value : {color->x, color->y, color->z}) {
            if (!(value >= 0 && value <= 1)) refuse("the background holds {}; its values must be from 0 to 1", value);
        }
        overrides.background = to_engine(*color);
    }
    const ImageState& state = Access::state(*this);
    guarded([&] { engine::write_image(path, state.image, engine::overridden(state.output, overrides)); });
}

std::vector<DeviceDescription> list_devices() {
    std::vector<DeviceDescription> devices;
    const engine::DeviceList list = guarded(engine::find_devices);
    devices.reserve(list.devices.size());
    for (const engine::DeviceInfo& device : list.devices) {
        const bool is_gpu = device.type == engine::DeviceType::gpu;
        devices.push_back({device.index, device.name, device.driver, is_gpu, device.memory});
    }
    return devices;
}

struct detail::RendererState {
    explicit RendererState(const engine::RendererOptions& options) : controller(options.log), renderer(options) {}

    engine::SceneController controller;
    engine::Renderer renderer;
    std::atomic<bool> is_busy = false;
};

namespace {

/// Holds a renderer for one frame. A mutex would hang a progress callback that renders.
class Turn {
public:
    explicit Turn(std::atomic<bool>& is_busy) : is_busy_(is_busy) {
        if (is_busy_.exchange(true)) refuse("the renderer is busy with another frame; wait, or make a second one");
    }
    ~Turn() { is_busy_ = false; }
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;

private:
    std::atomic<bool>& is_busy_;
};

} // namespace

Renderer::Renderer(const RendererOptions& options) {
    engine::RendererOptions chosen{
        .devices = options.devices,
        .cache = {.directory = options.cache_directory, .system_directories = options.system_caches},
        .log = make_log(options.log, options.log_level),
        .memory_limit = options.memory_limit};
    chosen.cache.size_limit = options.cache_limit.value_or(chosen.cache.size_limit);
    state_ = guarded([&] { return std::make_unique<RendererState>(chosen); });
}

Renderer::~Renderer() = default;
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;

std::optional<Image> Renderer::render(const Scene& scene, const RenderSettings& settings,
                                      const ProgressCallback& progress) {
    RendererState& state = Access::state(*this);
    const Turn turn{state.is_busy};
    engine::validate(settings);
    checked_enum<int>("pixel filter", settings.filter, PixelFilter::blackman_harris);
    if (settings.denoiser) checked_enum<int>("denoiser", *settings.denoiser, Denoiser::oidn);

    // The callback may change the scene and the settings, which are not read again.
    const RenderSettings frame = settings;
    const engine::OutputOptions output = Access::state(scene).shot.output;
    std::exception_ptr thrown;
    const auto follow = [&](const Progress& now) {
        try {
            return !thrown && (!progress || progress(now));
        } catch (...) {
            thrown = std::current_exception();
            return false;
        }
    };
    engine::RenderResult result = guarded([&] {
        return state.renderer.render(state.controller.compile(Access::state(scene).staged(frame)), frame, follow);
    });
    if (thrown) std::rethrow_exception(thrown);
    if (result.cancelled) return std::nullopt;
    engine::stamp_header(result, frame);
    return Access::make<Image>(ImageState{std::move(result.image), result.samples_per_pixel, output});
}

} // namespace angara
