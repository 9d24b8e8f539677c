// The calls of a Session that a viewport needs, and the DisplayImage that they give.

#include "angara/display.h"

#include <algorithm>

#include "controller/compiled_scene.h"
#include "film/aovs.h"
#include "library/image_state.h"
#include "library/options.h"
#include "library/session_state.h"
#include "library/staging.h"
#include "session/report.h"

namespace angara {

using namespace detail;

struct detail::DisplayImageState {
    std::shared_ptr<const engine::LivePicture> picture;
};

namespace {

const engine::LivePicture& picture_of(const DisplayImage& image) { return *Access::state(image).picture; }

/// Empty for the background.
std::string name_behind(const engine::CompiledScene& scene, std::string_view aov, std::uint32_t id) {
    if (id == 0) return {};
    if (aov == "object-id") {
        for (std::size_t i = 0; i < scene.object_ids.size(); ++i) {
            if (scene.object_ids[i].id == id) return scene.objects[i].name;
        }
        return {};
    }
    for (const Identity& identity : aov == "mesh-id"    ? scene.meshes
                                    : aov == "group-id" ? scene.groups
                                                        : scene.materials) {
        if (identity.id == id) return identity.name;
    }
    return {};
}

} // namespace

std::uint64_t Session::restart(const Scene& scene, const RenderSettings& settings, bool moving) {
    SessionState& state = Access::state(*this);
    engine::Shot still = guarded([&] { return still_of(scene, settings, state.options.log); });
    state.is_used = true;
    if (state.mode == SessionMode::interactive) state.live.set_look({.denoise = settings.denoiser.has_value()});
    return state.live.restart(std::move(still.scene), std::move(still.settings), moving, std::move(still.output));
}

void Session::set_paused(bool paused) { Access::state(*this).live.set_paused(paused); }
std::string Session::error() const { return Access::state(*this).live.error(); }
bool Session::is_preparing() const { return Access::state(*this).live.is_preparing(); }

void Session::set_display(const DisplayOptions& options) {
    SessionState& state = Access::state(*this);
    if (state.mode != SessionMode::display) refuse("only a session in the display mode draws for a screen");
    const engine::OutputOptions output =
        overridden({}, {.exposure = options.exposure, .tonemap = options.tonemap, .background = options.background});
    state.live.set_look({output.exposure, output.tonemap, options.view, options.denoise, output.background});
}

std::optional<DisplayImage> Session::display() const {
    const SessionState& state = Access::state(*this);
    std::shared_ptr<const engine::LivePicture> picture = state.live.picture();
    if (!picture || state.mode != SessionMode::display) return std::nullopt;
    return Access::make<DisplayImage>(DisplayImageState{std::move(picture)});
}

std::uint64_t DisplayImage::frame() const { return picture_of(*this).revision; }
int DisplayImage::reduction() const { return picture_of(*this).reduction; }
bool DisplayImage::is_finished() const { return picture_of(*this).converged; }
int DisplayImage::width() const { return picture_of(*this).display.width; }
int DisplayImage::height() const { return picture_of(*this).display.height; }
int DisplayImage::samples_per_pixel() const { return picture_of(*this).samples; }
double DisplayImage::seconds() const { return picture_of(*this).seconds; }
bool DisplayImage::operator==(const DisplayImage& other) const { return &picture_of(*this) == &picture_of(other); }

std::span<const std::uint8_t> DisplayImage::pixels() const {
    const auto& bytes = picture_of(*this).display.samples;
    return {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
}

std::vector<DeviceWork> DisplayImage::devices() const {
    std::vector<DeviceWork> list;
    for (const engine::WorkerStatistics& worker : picture_of(*this).workers)
        list.push_back({worker.device, worker.samples, worker.memory, worker.failed});
    return list;
}

std::vector<Layer> DisplayImage::layers() const {
    std::vector<Layer> all{{}};
    for (const std::string& aov : engine::aov_names()) {
        const engine::AovPlan plan{*picture_of(*this).scene, {.aovs = {aov}}};
        for (const engine::View& view : plan.views) all.push_back({aov, view.name});
    }
    return all;
}

std::optional<Image> DisplayImage::image() const {
    const engine::LivePicture& picture = picture_of(*this);
    if (!picture.image) return std::nullopt;
    return Access::make<Image>(ImageState{picture.image, picture.samples, picture.output});
}

std::vector<ChannelValue> DisplayImage::values_at(const Layer& layer, int x, int y) const {
    const engine::LivePicture& picture = picture_of(*this);
    if (!picture.image || x < 0 || x >= picture.image->width || y < 0 || y >= picture.image->height) return {};
    const engine::Image& linear = *picture.image;
    const auto found = std::ranges::find(linear.views, layer.view, &engine::View::name);
    const engine::View view =
        found == linear.views.end() ? engine::View{"", engine::ViewKind::light, {"R", "G", "B", "A"}} : *found;

    std::vector<ChannelValue> values;
    for (const std::string& name : view.channels) {
        const float value = linear.find(name)->values[std::size_t{1} * y * linear.width + x];
        values.push_back({name, value});
        if (view.kind == engine::ViewKind::id)
            values.back().name = name_behind(*picture.scene, layer.aov, static_cast<std::uint32_t>(value));
    }
    return values;
}

void DisplayImage::save(const std::filesystem::path& path, const SaveOptions& options, std::string_view view) const {
    const engine::LivePicture& picture = picture_of(*this);
    if (!picture.image) refuse("cannot save {}: this picture has no linear channels; save a later one", path.string());
    engine::RenderResult result{
        .image = *picture.image, .samples_per_pixel = picture.samples, .workers = picture.workers};
    engine::stamp_header(result, {.seed = picture.seed});
    std::erase_if(result.image.views, [&](const engine::View& other) { return other.name != view; });
    make_image(std::move(result.image), picture.samples, picture.output).save(path, options);
}

} // namespace angara
