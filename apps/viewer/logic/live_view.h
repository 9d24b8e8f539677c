#pragma once

#include <set>
#include <utility>

#include "angara/session.h"
#include "viewer/logic/clock.h"
#include "viewer/logic/document.h"

namespace angara::viewer {

/// The live render of a document, and the decision when to begin it again.
class LiveView {
public:
    /// As in `SessionOptions`.
    LiveView(RendererOptions options, std::function<void()> changed)
        : session_({std::move(options), SessionMode::display, std::move(changed)}) {}

    /// Passes on what has changed in the document and in the members below. Call it again soon while `is_moving`.
    void follow(const Document& document);
    /// Whether the resolution may be reduced, until the document has been still for a moment.
    bool is_moving() const { return moving_; }

    const Session& session() const { return session_; }
    /// The latest, which may be of an earlier frame.
    std::optional<DisplayImage> picture() const { return session_.display(); }
    /// The number of the frame that was last started.
    std::uint64_t frame() const { return frame_; }
    /// Why that frame cannot be rendered; else empty.
    std::string error() const { return session_.error(); }
    /// The latest picture, if it has the whole resolution and shows the document as it was last followed.
    std::optional<DisplayImage> current_picture() const;
    /// All that the scene offers, after the picture itself.
    std::vector<Layer> layers() const;

    /// What the viewport shows.
    Layer layer;
    bool denoise = false;
    /// Each lets the devices rest, the last for a final render.
    bool paused = false, hidden = false, yields = false;

private:
    Session session_;
    std::uint64_t document_ = 0, version_ = 0, frame_ = 0;
    bool moving_ = false;
    /// `layer` and `denoise`, as they were last followed.
    std::pair<Layer, bool> wanted_;
    Clock::time_point last_restart_;
    /// All that were looked at in this document, so that going back to one keeps the samples.
    std::set<std::string> aovs_;
};

/// The linear values of a layer at a place of the frame, with their channels' names; for an ID, also what it stands
/// for.
std::string values_at(const DisplayImage& picture, const Layer& layer, const dvec2& place);

} // namespace angara::viewer
