// The parts of a scene as a scene file spells them. Reading them back gives the same bits.
#pragma once

#include <functional>

#include <nlohmann/json.hpp>

#include "angara/pose.h"
#include "scene/scene.h"

namespace angara::engine::scene_file {

using Written = nlohmann::ordered_json;

/// The value of a key "texture" or "map".
using BitmapNamer = std::function<Written(const Bitmap&)>;
/// The value of a key "ies".
using ProfileNamer = std::function<Written(const IesProfile&)>;

/// With the fewest digits that give the float back.
Written describe(float value);
/// In degrees, with the fewest digits that give the radians back.
Written describe_angle(float radians);
/// One number where the components are equal.
Written describe(const vec2& pair);
Written describe(const vec3& triple);
/// Three rows of four numbers.
Written describe(const dmat4& matrix);

template <typename Vector>
Written describe_components(const Vector& vector) {
    Written list = Written::array();
    for (int i = 0; i < Vector::length(); ++i) list.push_back(describe(vector[i]));
    return list;
}

/// The first leaves out the profile and the texture.
Written describe(const Light& light);
Written describe(const Light& light, const ProfileNamer& name_profile, const BitmapNamer& name_texture);
Written describe(const Camera& camera);
Written describe(const Medium& medium);
Written describe(const Pose& pose);
Written describe(const Fog& fog);
Written describe(const SkyGraph& graph, const BitmapNamer& name_texture);
Written describe(const Sky& sky, const BitmapNamer& name_map, const BitmapNamer& name_texture);

/// The keys that turn `old` into `material`.
Written describe_changes(const Material& old, const Material& material, const BitmapNamer& name_texture);

/// The members of `values` that `old` lacks or has otherwise.
Written changed_members(const Written& old, const Written& values);

} // namespace angara::engine::scene_file
