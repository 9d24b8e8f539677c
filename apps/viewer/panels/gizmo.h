#pragma once

#include <tuple>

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
        ObjectId object;
        int axis;
        Ray line;
        /// Where on the line the pointer took hold, and the object's own position then.
        double start;
        dvec3 position;
    };

    /// The selection's, in its own space.
    const std::optional<Box>& bounds(const Document& document);
    /// Nothing for the camera that renders, or without a selection.
    std::optional<dvec3> centre(const Document& document);

    std::optional<Grip> grip_;
    std::optional<Box> bounds_;
    /// The document, the object and the step of the history that `bounds_` is of.
    std::tuple<std::uint64_t, ObjectId, std::uint64_t> bounds_of_;
};

} // namespace angara::viewer
