// The public Scene, Image and Renderer, as thin covers over the engine's.

#include "angara/renderer.h"

#include "api/report.h"
#include "api/shot.h"
#include "base/error.h"
#include "controller/scene_controller.h"

namespace angara {

struct Scene::State {
    engine::Shot shot;
};

Scene::Scene(std::shared_ptr<const State> state) : state_(std::move(state)) {}

Scene Scene::load(const std::filesystem::path& path, const LoadOptions& options) {
    engine::Overrides overrides;
    if (!options.camera.empty()) overrides.camera = options.camera;
    const engine::ImportOptions import_options{.strict = options.strict, .log = {options.log, options.log_level}};
    return Scene{std::make_shared<State>(State{engine::load_unaimed_shot(path, import_options, overrides)})};
}

RenderSettings Scene::settings() const { return state_->shot.settings; }

struct Image::State {
    engine::Image image;
    int samples_per_pixel;
    engine::OutputOptions output;
};

Image::Image(std::shared_ptr<const State> state) : state_(std::move(state)) {}

Window Image::window() const { return state_->image.window; }

int Image::samples_per_pixel() const { return state_->samples_per_pixel; }

std::vector<std::string> Image::channel_names() const {
    std::vector<std::string> names;
    for (const engine::Channel& channel : state_->image.channels) names.push_back(channel.name);
    return names;
}

std::span<const float> Image::channel(std::string_view name) const {
    const engine::Channel* channel = state_->image.find(name);
    if (!channel) engine::fail(ErrorKind::input, "the image has no channel \"{}\"", name);
    return channel->values;
}

void Image::save(const std::filesystem::path& path, const SaveOptions& options) const {
    engine::Overrides overrides{.exposure = options.exposure, .half = options.half};
    if (options.tonemap) overrides.tonemap = engine::parse_tonemap(*options.tonemap);
    engine::write_image(path, state_->image, engine::overridden(state_->output, overrides));
}

std::vector<DeviceDescription> list_devices() {
    std::vector<DeviceDescription> devices;
    const engine::DeviceList list = engine::find_devices();
    devices.reserve(list.devices.size());
    for (const engine::DeviceInfo& device : list.devices) {
        const bool is_gpu = device.type == engine::DeviceType::gpu;
        devices.push_back({device.index, device.name, device.driver, is_gpu, device.memory});
    }
    return devices;
}

struct Renderer::State {
    explicit State(const engine::RendererOptions& options) : controller(options.log), renderer(options) {}

    engine::SceneController controller;
    engine::Renderer renderer;
};

Renderer::Renderer(const RendererOptions& options)
    : state_(std::make_unique<State>(engine::RendererOptions{
          .devices = options.devices,
          .cache = {.directory = options.cache_directory, .system_directories = options.system_caches},
          .log = {options.log, options.log_level}})) {}

Renderer::~Renderer() = default;
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;

std::optional<Image> Renderer::render(const Scene& scene, const RenderSettings& settings,
                                      const ProgressCallback& progress) {
    engine::validate(settings);
    const engine::Shot& shot = scene.state_->shot;
    engine::Scene aimed = shot.scene;
    engine::aim_camera(aimed, {}, engine::aspect_of(settings));

    engine::RenderResult result = state_->renderer.render(state_->controller.compile(aimed), settings, progress);
    if (result.cancelled) return std::nullopt;
    engine::stamp_header(result, settings);
    return Image{
        std::make_shared<Image::State>(Image::State{std::move(result.image), result.samples_per_pixel, shot.output})};
}

} // namespace angara
