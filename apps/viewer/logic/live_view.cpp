#include "viewer/logic/live_view.h"

#include <algorithm>
#include <utility>

#include "controller/compiled_scene.h"
#include "film/aovs.h"

namespace angara::viewer {
namespace {

using namespace engine;

/// Seconds without a change after which a movement counts as over: longer than the gaps between a wheel's clicks.
constexpr double stillness = 0.25;

std::string name_behind(const CompiledScene& scene, const std::string& aov, std::uint32_t id) {
    const std::vector<Identity>& identities = aov == "object-id"  ? scene.objects
                                              : aov == "mesh-id"  ? scene.meshes
                                              : aov == "group-id" ? scene.groups
                                                                  : scene.materials;
    const auto identity = std::ranges::find(identities, id, &Identity::id);
    return identity == identities.end() ? "background" : identity->name;
}

} // namespace

void LiveView::follow(const Document& document) {
    const Shot& shot = document.shot();
    render_.set_look({shot.output.exposure, shot.output.tonemap, layer.view, denoise, shot.output.background});
    render_.set_paused(paused || hidden);

    // What failed may have been an AOV or the denoiser, so the way back must not need them.
    const std::pair wanted{layer, denoise};
    const bool retries = std::exchange(wanted_, wanted) != wanted && !render_.error().empty();
    if (std::exchange(document_, document.id()) != document.id() || retries) aovs_.clear();
    const std::size_t aovs = aovs_.size();
    aovs_.insert(shot.settings.aovs.begin(), shot.settings.aovs.end());
    if (!layer.aov.empty() && !aovs_.contains("all")) aovs_.insert(layer.aov);
    if (denoise) aovs_.insert("denoise");
    const bool changed = document.version() != version_;
    const bool settled = moving_ && since_restart_.seconds() > stillness;
    if (!changed && !settled && !retries && aovs_.size() == aovs) return;

    // The guides cost paths of their own.
    if (!denoise && std::ranges::count(shot.settings.aovs, "denoise") == 0) aovs_.erase("denoise");
    RenderSettings settings = shot.settings;
    settings.aovs.assign(aovs_.begin(), aovs_.end());
    version_ = document.version();
    moving_ = changed && document.is_in_motion();
    revision_ = render_.restart(document.scene_to_render(), std::move(settings), moving_);
    since_restart_ = {};
}

std::shared_ptr<const LivePicture> LiveView::current_picture() const {
    std::shared_ptr<const LivePicture> picture = render_.picture();
    const bool is_current = picture && picture->revision == revision_ && picture->reduction == 1 && picture->image;
    return is_current ? picture : nullptr;
}

std::vector<Layer> LiveView::layers() const {
    std::vector<Layer> all{{}};
    const std::shared_ptr<const LivePicture> picture = render_.picture();
    if (!picture) return all;
    for (const std::string& aov : aov_names()) {
        // Nothing plays in the viewer.
        if (aov == "motion") continue;
        const AovPlan plan{*picture->scene, {.aovs = {aov}}};
        for (const View& view : plan.views) all.push_back({aov, view.name});
    }
    return all;
}

std::string values_at(const LivePicture& picture, const Layer& layer, const dvec2& place) {
    if (!picture.image || !(place.x >= 0 && place.x < 1 && place.y >= 0 && place.y < 1)) return {};
    const Image& image = *picture.image;
    const auto x = static_cast<std::size_t>(place.x * image.width),
               y = static_cast<std::size_t>(place.y * image.height);
    const auto found = std::ranges::find(image.views, layer.view, &View::name);
    const View view = found == image.views.end() ? View{"", ViewKind::light, {"R", "G", "B", "A"}} : *found;

    std::string text = fmt::format("{}, {}", x * picture.reduction, y * picture.reduction);
    // Cryptomatte has many more.
    for (std::size_t i = 0; i < std::min<std::size_t>(view.channels.size(), 4); ++i) {
        const std::string& name = view.channels[i];
        const float value = image.find(name)->values[y * image.width + x];
        if (view.kind == ViewKind::id) {
            const auto id = static_cast<std::uint32_t>(value);
            text += fmt::format("    ID {}    {}", id, name_behind(*picture.scene, layer.aov, id));
        } else {
            text += fmt::format("    {} {:.4g}", name.substr(name.rfind('.') + 1), value);
        }
    }
    return text;
}

} // namespace angara::viewer
