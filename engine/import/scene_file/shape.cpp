#include "import/scene_file/shape.h"

#include "import/scene_file/values.h"
#include "import/scene_file/vocabulary.h"
#include "scene/shapes.h"

namespace angara::engine::scene_file {
namespace {

enum class ShapeType { sphere, box, plane, disc, cylinder, torus, lathe, backdrop };

std::vector<ProfileCorner> read_profile(const Json& json, float rounding) {
    constexpr std::size_t max_corners = 1000;
    if (json.size() < 2 || json.size() > max_corners) json.refuse("expected 2 to 1000 corners, each [radius, height]");
    std::vector<ProfileCorner> profile;
    for (const Json& corner : json.elements()) {
        if (corner.size() != 2 && corner.size() != 3)
            corner.refuse("expected [radius, height] or [radius, height, rounding]");
        profile.push_back({{read_not_negative(corner.element(0), 0), corner.element(1).number()},
                           corner.size() == 3 ? read_not_negative(corner.element(2), 0) : rounding});
    }
    return profile;
}

vec3 read_box_size(const Json& json, const vec3& fallback) {
    const vec3 size = read_triple(json, fallback);
    if (max_component(-size) >= 0) json.refuse("must be above 0");
    return size;
}

} // namespace

Geometry read_shape(const Json& json) {
    const auto type = choose_variety<ShapeType>(json, "type", "shape");
    const int segments = static_cast<int>(json["segments"].integer(3, 1024, 96));
    const float radius = read_positive(json["radius"], 0.5f);
    const float rounding = read_not_negative(json["rounding"], type == ShapeType::backdrop ? 1 : 0);
    switch (type) {
    case ShapeType::sphere: return make_sphere(radius, segments);
    case ShapeType::box: return make_box(read_box_size(json["size"], vec3{1}), rounding);
    case ShapeType::plane: return make_plane(read_size(json["size"]));
    case ShapeType::disc: return make_disc(radius, segments);
    case ShapeType::cylinder:
        return make_cylinder(radius, read_not_negative(json["top_radius"], radius), read_positive(json["height"], 1),
                             rounding, segments);
    case ShapeType::torus: return make_torus(radius, read_positive(json["tube_radius"], radius / 4), segments);
    case ShapeType::lathe: return make_lathe(read_profile(json["profile"], rounding), segments);
    case ShapeType::backdrop: break;
    }
    return make_backdrop(read_box_size(json["size"], {10, 5, 10}), rounding);
}

} // namespace angara::engine::scene_file
