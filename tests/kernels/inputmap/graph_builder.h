#pragma once

#include "controller/inputmap/evaluate.h"
#include "scene/graph_checks.h"

namespace angara::test {

/// One operation on constants. `node` holds its parameter.
inline engine::InputMap on_constants(engine::MapNode node, const std::vector<engine::vec3>& values) {
    engine::InputMap map;
    for (const engine::vec3& value : values) node.operands.push_back(map.add_constant(value));
    map.add(std::move(node));
    return map;
}

inline engine::GraphProgram program_of(const engine::InputMap& map, InputKind kind = InputKind::color) {
    return engine::compile_graph(std::array{engine::GraphOutput{&map, kind, "material \"Floor\", input roughness"}});
}

inline engine::vec3 on_host(const engine::InputMap& map, const engine::GraphPoint& point = engine::plain_point()) {
    return engine::evaluate_graph(program_of(map), point);
}

/// 2 x 2. From the top left, red is 0, 1, 2 and 3; green is ten times that, blue 7 and alpha a tenth of it.
inline engine::Texture small_texture() {
    const std::array<float, 16> samples{0, 0, 7, 0, 1, 10, 7, 0.1f, 2, 20, 7, 0.2f, 3, 30, 7, 0.3f};
    const auto bytes = std::as_bytes(std::span{samples});
    return {std::make_shared<engine::Bitmap>(
        engine::Bitmap{"small", 2, 2, 4, engine::SampleType::float32, {bytes.begin(), bytes.end()}})};
}

} // namespace angara::test
