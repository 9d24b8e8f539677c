#include "dataset/scene_models.h"

#include <cmath>
#include <map>
#include <tuple>

#include <glm/gtc/matrix_inverse.hpp>
#include <tbb/parallel_for.h>

namespace angara::engine {
namespace {

/// A transform to about five digits, since those of two copies differ by rounding.
using RoughTransform = std::array<double, 12>;

RoughTransform roughly(const dmat4& transform) {
    const glm::dmat3 axes{transform};
    const double longest = std::max({glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]), 1e-300});
    const double step = std::exp2(std::round(std::log2(longest)) - 17);
    RoughTransform cells{};
    for (int cell = 0; cell < 12; ++cell) cells.at(cell) = std::round(transform[cell / 3][cell % 3] / step) * step;
    return cells;
}

using Shape = std::vector<std::tuple<const Geometry*, const Material*, RoughTransform>>;

void measure(LabeledModel& model, const std::vector<PlacedPart>& parts) {
    dvec3 low{HUGE_VAL}, high{-HUGE_VAL};
    for (const PlacedPart& part : parts) {
        for (std::uint32_t triangle = 0; triangle < part.geometry->triangles.size(); ++triangle) {
            const auto [a, b, c] = part.corners(triangle);
            if (!std::isfinite(glm::dot(a + b + c, dvec3{1}))) continue;
            low = glm::min(glm::min(low, a), glm::min(b, c));
            high = glm::max(glm::max(high, a), glm::max(b, c));
        }
    }
    if (low.x > high.x) return;
    model.low = low;
    model.high = high;
}

} // namespace

SceneModels assign_models(InstanceTable& table) {
    SceneModels found;
    std::map<std::pair<std::size_t, Shape>, std::size_t> known;
    for (std::size_t index = 0; index < table.labels().size(); ++index) {
        const InstanceLabel& label = table.labels()[index];
        const dmat4 to_model = glm::affineInverse(label.to_world);
        std::vector<PlacedPart> parts = table.instances()[index].parts;
        Shape shape;
        for (PlacedPart& part : parts) {
            part.to_world = to_model * part.to_world;
            shape.emplace_back(part.geometry, part.material, roughly(part.to_world));
        }
        const auto [entry, is_new] = known.try_emplace({label.category_id, std::move(shape)}, found.models.size());
        if (is_new) {
            found.models.push_back({found.models.size() + 1, label.name, label.category_id});
            found.parts.push_back(std::move(parts));
        }
        table.set_model(index, entry->second);
    }
    tbb::parallel_for(std::size_t{0}, found.models.size(),
                      [&](std::size_t index) { measure(found.models[index], found.parts[index]); });
    prefer_category_ids(found.models);
    return found;
}

} // namespace angara::engine
