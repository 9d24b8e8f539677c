// The small values that many parts of a scene file share. Each refuses a bad one by its path.
#pragma once

#include <optional>

#include "import/json.h"
#include "import/source_file.h"

namespace angara::engine::scene_file {

/// Whether this is a number, a list or "#rrggbb", rather than an object or a name.
bool is_triple(const Json& json);

/// "#rrggbb" as a screen takes it, from 0 to 1.
vec3 read_srgb(const Json& json);
/// One number for all three components, a list of three, or an sRGB colour as "#rrggbb".
vec3 read_triple(const Json& json, std::optional<vec3> fallback = {});
/// A triple that is not negative.
vec3 read_color(const Json& json, std::optional<vec3> fallback = {});
/// One number for both components, or a list of two.
vec2 read_pair(const Json& json, const vec2& fallback);
/// A pair above 0, by default 1.
vec2 read_size(const Json& json);

float read_positive(const Json& json, std::optional<float> fallback = {});
double read_positive_real(const Json& json);
float read_within(const Json& json, float low, float high, float fallback);
float read_not_negative(const Json& json, float fallback);

/// The name of an object, a material, a class or a light group. Copies multiply it, so its length is limited.
std::string read_name(const Json& json, std::string_view fallback = {});
void check_name(const Json& place, std::string_view name);

/// Three rows of four numbers.
dmat4 read_matrix(const Json& json);

/// A file's name, with the backslashes that JSON took for escapes: "maps\new.png" holds no line feed.
std::string read_file_name(const Json& json);
/// The file that `name` names, which must exist.
std::filesystem::path locate_file(const Json& name, const SourceFile& source);

} // namespace angara::engine::scene_file
