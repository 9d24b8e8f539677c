// The lines that stand for lamps and cameras in the picture.
#pragma once

#include "viewer/logic/document.h"

namespace angara::viewer {

struct Line {
    dvec3 from, to;
};

/// The lamps and cameras to draw: not those that are hidden or looked through, and of very many only the first and the
/// selected one.
std::vector<ObjectId> outlined_objects(const Document& document);

/// Its shape and its direction, in the world. What has no size in metres keeps one size in the picture.
std::vector<Line> outline_of(const Document& document, ObjectId object);

/// The one whose lines come nearest to a place of the frame, within so many frame heights.
std::optional<ObjectId> pick_outline(const Document& document, const dvec2& place, double tolerance);

double distance_to_segment(const dvec2& point, const dvec2& from, const dvec2& to);
/// Around the origin, with these two radii; the last point is the first.
std::vector<dvec3> circle(const dvec3& first, const dvec3& second);

} // namespace angara::viewer
