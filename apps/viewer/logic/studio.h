// What a photographer puts around a product. Each call is one step to undo, and selects what it adds. Sizes and places
// follow from the subject's box and from where the camera stands.
#pragma once

#include "viewer/logic/document.h"

namespace angara::viewer {

/// The first is the key light, the second the fill and the third the rim light; a model's own lamps do not count.
/// With the first, a studio sky is turned down, since it alone gives a full exposure.
void add_lamp(Document& document, LightType type);
/// A soft box for each of those three.
void add_three_point_lighting(Document& document);

/// It stands where the picture is seen from now, and renders from then on.
void add_camera(Document& document);

enum class Shape { backdrop, floor, box, sphere, card };
/// A backdrop or a floor takes the place of a shadow ground. The others stand beside the subject.
void add_shape(Document& document, Shape shape);

/// Beside the subject and on its level, in the model's own size.
void place_model(Document& document, const std::string& name, const Scene& model);

} // namespace angara::viewer
