#pragma once

#include "controller/inputmap/evaluate.h"

namespace angara::test {

/// One operation on constants. `node` holds its parameter.
inline engine::InputMap on_constants(engine::MapNode node, const std::vector<engine::vec3>& values) {
    engine::InputMap map;
    for (std::size_t i = 0; i < values.size(); ++i) node.operands.at(i) = map.add_constant(values[i]);
    map.add(std::move(node));
    return map;
}

inline engine::NamedGraph named(const engine::InputMap& map) { return {&map, "material \"Floor\", input roughness"}; }

inline engine::vec3 on_host(const engine::InputMap& map, const engine::GraphPoint& point = {}) {
    return engine::GraphEvaluator{}(engine::canonical_steps(named(map)), point);
}

/// 2 x 2. From the top left, red is 0, 1, 2 and 3; green is ten times that, blue 7 and alpha a tenth of it.
inline engine::Texture small_texture() {
    const std::array<float, 16> samples{0, 0, 7, 0, 1, 10, 7, 0.1f, 2, 20, 7, 0.2f, 3, 30, 7, 0.3f};
    const auto bytes = std::as_bytes(std::span{samples});
    return {std::make_shared<engine::Bitmap>(
        engine::Bitmap{"small", 2, 2, 4, engine::SampleType::float32, {bytes.begin(), bytes.end()}})};
}

} // namespace angara::test
