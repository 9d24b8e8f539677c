// A scene file's keys "visibility" and "attributes".
#pragma once

#include "import/json.h"
#include "import/scene_file/describe.h"

namespace angara::engine::scene_file {

/// Changes the members that `json` names.
void read_visibility(const Json& json, RayVisibility& visibility);
Written describe(const RayVisibility& visibility);

/// A list of numbers, or of equally long lists of up to four.
AttributeValues read_attribute_list(const Json& json);

/// Each member is a number, a list of up to four or "#rrggbb"; or a list of such lists, one for each instance.
NamedAttributes read_object_attributes(const Json& json, std::size_t instances);
Written describe_object_attributes(const NamedAttributes& attributes);

/// Each member is a list with a value for each vertex.
NamedAttributes read_vertex_attributes(const Json& json, std::size_t vertices);

} // namespace angara::engine::scene_file
