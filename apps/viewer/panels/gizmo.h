#pragma once

#include "viewer/logic/document.h"
#include "viewer/panels/frame_area.h"

namespace angara::viewer {

/// What marks the selection in the picture: the corners of its box, and arrows that move it along the world's axes.
class Gizmo {
public:
    void draw(const Document& document, const FrameArea& area, bool is_hovered);
    /// Begins a drag where the pointer is on an arrow.
    bool grab(const Document& document, const FrameArea& area);
    void drag(Document& document, const FrameArea& area);
    void release() { grip_.reset(); }

private:
    struct Grip {
        std::uint64_t document;
        std::uint32_t node;
        int axis;
        Ray line;
        /// Where on the line the pointer took hold, and the node's own position then.
        double start;
        dvec3 position;
    };

    /// The selection's, in its own space.
    const engine::Bounds& bounds(const Document& document);
    /// Nothing for the camera that renders, or without a selection.
    std::optional<dvec3> centre(const Document& document);

    std::optional<Grip> grip_;
    engine::Bounds bounds_;
    std::array<std::uint64_t, 3> bounds_of_{};
};

} // namespace angara::viewer
