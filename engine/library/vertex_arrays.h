// Arrays of the public vector types, and of the engine's, which have the same layout.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "library/access.h"

namespace angara::detail {

inline engine::uvec3 to_engine(const std::array<std::uint32_t, 3>& v) { return {v[0], v[1], v[2]}; }
inline glm::uvec4 to_engine(const std::array<std::uint32_t, 4>& v) { return {v[0], v[1], v[2], v[3]}; }

template <typename Vector>
using EngineVector = decltype(to_engine(Vector{}));

template <typename Vector>
std::vector<EngineVector<Vector>> to_engine_array(std::span<const Vector> values) {
    std::vector<EngineVector<Vector>> result;
    result.reserve(values.size());
    for (const Vector& value : values) result.push_back(to_engine(value));
    return result;
}

template <typename Vector>
std::span<const Vector> public_view(const std::vector<EngineVector<Vector>>& values) {
    static_assert(sizeof(Vector) == sizeof(EngineVector<Vector>));
    return {reinterpret_cast<const Vector*>(values.data()), values.size()};
}

template <int Length>
bool is_finite(const glm::vec<Length, float>& value) {
    return !glm::any(glm::isnan(value)) && !glm::any(glm::isinf(value));
}

} // namespace angara::detail
