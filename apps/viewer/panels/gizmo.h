#pragma once

#include <tuple>

#include "viewer/logic/manipulation.h"
#include "viewer/panels/frame_area.h"

namespace angara::viewer {

/// The lines of lamps and cameras.
void draw_outlines(const Document& document, const FrameArea& area);

/// What marks the selection in the picture: the corners of its box, and the handles that move, turn or size it.
class Gizmo {
public:
    void draw(const Document& document, const FrameArea& area, bool is_hovered);
    /// Begins a drag where the pointer is on a handle.
    bool grab(const Document& document, const FrameArea& area);
    void drag(Document& document, const FrameArea& area);
    void release() { grip_.reset(); }

    Tool tool = Tool::move;

private:
    struct Grip {
        /// `Document::structure`, which must last through the drag.
        std::uint64_t structure;
        Tool tool;
        Manipulation object;
        /// Nothing for the ring that sizes it evenly.
        std::optional<int> axis;
        /// From the centre, along the axis.
        Ray line;
        /// Where on that line the pointer took hold, and where in the window, from the centre.
        double start;
        dvec2 arm;
    };

    /// The selection's, in its own space.
    const std::optional<Box>& bounds(const Document& document);
    /// Nothing for the camera that is looked through, or without a selection.
    std::optional<dvec3> centre(const Document& document);

    std::optional<Grip> grip_;
    std::optional<Box> bounds_;
    /// The object, and the versions of the tree, of the history and of the pose that `bounds_` is of.
    std::tuple<ObjectId, std::uint64_t, std::uint64_t, double> bounds_of_;
};

} // namespace angara::viewer
