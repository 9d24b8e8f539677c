#pragma once

#include <set>
#include <utility>

#include "base/stopwatch.h"
#include "session/live_render.h"
#include "viewer/logic/document.h"

namespace angara::viewer {

/// What the viewport shows: the picture, where both names are empty, or one view of an AOV.
struct Layer {
    std::string aov, view;

    bool operator==(const Layer&) const = default;
};

/// The live render of a document, and the decision when to begin it again.
class LiveView {
public:
    /// As for `LiveRender`.
    LiveView(engine::RendererOptions options, std::function<void()> changed)
        : render_(std::move(options), std::move(changed)) {}

    /// Passes on what has changed in the document and in the members below. Call it again soon while `is_moving`.
    void follow(const Document& document);
    /// Whether the resolution may be reduced, until the document has been still for a moment.
    bool is_moving() const { return moving_; }

    const engine::LiveRender& render() const { return render_; }
    /// Counts the restarts.
    std::uint64_t revision() const { return revision_; }
    /// The latest picture, if it has the whole resolution and shows the document as it was last followed.
    std::shared_ptr<const engine::LivePicture> current_picture() const;
    /// All that the scene offers, after the picture itself.
    std::vector<Layer> layers() const;

    Layer layer;
    bool denoise = false;
    /// Either lets the devices rest.
    bool paused = false, hidden = false;

private:
    engine::LiveRender render_;
    std::uint64_t document_ = 0, version_ = 0, revision_ = 0;
    bool moving_ = false;
    /// `layer` and `denoise`, as they were last followed.
    std::pair<Layer, bool> wanted_;
    engine::Stopwatch since_restart_;
    /// All that were looked at in this document, so that going back to one keeps the samples.
    std::set<std::string> aovs_;
};

/// The linear values of a layer at a place of the frame, with their channels' names; for an ID, also what it stands
/// for.
std::string values_at(const engine::LivePicture& picture, const Layer& layer, const dvec2& place);

} // namespace angara::viewer
