#include "viewer/logic/live_view.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace angara::viewer {
namespace {

/// Seconds without a change after which a movement counts as over: longer than the gaps between a wheel's clicks.
constexpr double stillness = 0.25;

} // namespace

void LiveView::follow(const Document& document) {
    RenderSettings settings = document.scene().settings();
    const Look look = document.look();
    session_.set_display({look.exposure, look.tonemap, document.scene().background(), layer.view, denoise});
    session_.set_paused(paused || hidden || yields);

    // What failed may have been an AOV or the denoiser, so the way back must not need them.
    const std::pair wanted{layer, denoise};
    const bool retries = std::exchange(wanted_, wanted) != wanted && !error().empty();
    if (std::exchange(document_, document.id()) != document.id() || retries) aovs_.clear();
    const std::size_t aovs = aovs_.size();
    aovs_.insert(settings.aovs.begin(), settings.aovs.end());
    if (!layer.aov.empty() && !aovs_.contains("all")) aovs_.insert(layer.aov);
    if (denoise) aovs_.insert("denoise");
    const bool changed = document.version() != version_;
    const bool settled = moving_ && seconds_since(last_restart_) > stillness;
    if (!changed && !settled && !retries && aovs_.size() == aovs) return;

    // The guides cost paths of their own.
    if (!denoise && std::ranges::count(settings.aovs, "denoise") == 0) aovs_.erase("denoise");
    settings.aovs.assign(aovs_.begin(), aovs_.end());
    version_ = document.version();
    moving_ = changed && document.is_in_motion();
    const std::optional<Scene> shown = document.shown_scene();
    frame_ = session_.restart(shown ? *shown : document.scene(), settings, moving_);
    last_restart_ = Clock::now();
}

std::optional<DisplayImage> LiveView::current_picture() const {
    std::optional<DisplayImage> latest = picture();
    if (latest && (latest->frame() != frame_ || latest->reduction() != 1 || !latest->image())) latest.reset();
    return latest;
}

std::vector<Layer> LiveView::layers() const {
    const std::optional<DisplayImage> latest = picture();
    std::vector<Layer> all = latest ? latest->layers() : std::vector<Layer>(1);
    // The viewer shows one moment at a time.
    std::erase_if(all, [](const Layer& each) { return each.aov == "motion"; });
    return all;
}

std::string values_at(const DisplayImage& picture, const Layer& layer, const dvec2& place) {
    if (!(place.x >= 0 && place.x < 1 && place.y >= 0 && place.y < 1)) return {};
    const auto x = static_cast<int>(place.x * picture.width()), y = static_cast<int>(place.y * picture.height());
    std::vector<ChannelValue> values = picture.values_at(layer, x, y);
    if (values.empty()) return {};
    // Cryptomatte has many more.
    values.resize(std::min<std::size_t>(values.size(), 4));

    std::string text = fmt::format("{}, {}", x * picture.reduction(), y * picture.reduction());
    for (const auto& [channel, value, name] : values) {
        if (name) {
            text +=
                fmt::format("    ID {}    {}", static_cast<std::uint32_t>(value), name->empty() ? "background" : *name);
        } else {
            text += fmt::format("    {} {:.4g}", channel.substr(channel.rfind('.') + 1), value);
        }
    }
    return text;
}

} // namespace angara::viewer
