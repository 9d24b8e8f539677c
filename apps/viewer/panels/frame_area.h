#pragma once

#include <imgui.h>

#include "viewer/logic/viewpoint.h"

namespace angara::viewer {

/// Where the rendered frame lies in the window.
struct FrameArea {
    dvec2 corner{0}, size{1};

    /// As `Viewpoint` counts places.
    dvec2 place_of(ImVec2 point) const { return (dvec2{point.x, point.y} - corner) / size; }
    ImVec2 point_of(const dvec2& place) const {
        // A point beside the camera is projected very far out.
        const vec2 point{corner + glm::clamp(place, -1e3, 1e3) * size};
        return {point.x, point.y};
    }
};

} // namespace angara::viewer
