#include "import/dae/transforms.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "import/dae/matrix.h"
#include "import/interchange/node_pose.h"
#include "scene/orientation.h"

namespace angara::engine::dae {
namespace {

dmat4 translation(const double* numbers) { return glm::translate(dmat4{1}, glm::make_vec3(numbers)); }

dmat4 scaling(const double* numbers) { return glm::scale(dmat4{1}, glm::make_vec3(numbers)); }

dmat4 rotation(const double* numbers) {
    const dvec3 axis = glm::make_vec3(numbers);
    return axis == dvec3{0} ? dmat4{1} : glm::rotate(dmat4{1}, glm::radians(numbers[3]), axis);
}

/// The eye, what it looks at, and up.
dmat4 look_at(const double* numbers) {
    const dvec3 eye = glm::make_vec3(numbers);
    return facing(eye, glm::make_vec3(numbers + 3) - eye, glm::make_vec3(numbers + 6));
}

/// As RenderMan's Skew: points slide along the second vector, so far that the first turns by the angle.
dmat4 skew(const double* numbers) {
    const dvec3 turned = glm::make_vec3(numbers + 1), along = glm::normalize(glm::make_vec3(numbers + 4));
    const dvec3 across = glm::normalize(turned - glm::dot(turned, along) * along);
    const double before = std::atan2(glm::dot(turned, along), glm::dot(turned, across));
    const double slope = std::tan(before + glm::radians(numbers[0])) - std::tan(before);
    return std::isfinite(slope) ? dmat4{glm::dmat3{1} + slope * glm::outerProduct(along, across)} : dmat4{1};
}

struct Operation {
    std::string_view tag;
    std::size_t count;
    dmat4 (*matrix)(const double*);
};

constexpr std::array operations{Operation{"matrix", 16, to_matrix}, Operation{"translate", 3, translation},
                                Operation{"rotate", 4, rotation},   Operation{"scale", 3, scaling},
                                Operation{"lookat", 9, look_at},    Operation{"skew", 7, skew}};

} // namespace

Varying<dmat4> read_transform(const Document& document, Animations& animations, const Element& node) {
    std::vector<std::pair<const Operation*, Varying<std::vector<double>>>> steps;
    interchange::Drivers drivers;
    for (const Element& child : node.children()) {
        document.budget().reserve(1, sizeof(dmat4));
        const auto* operation = std::ranges::find(operations, tag_of(child), &Operation::tag);
        if (operation == operations.end()) continue;
        const auto& numbers = steps.emplace_back(operation, animations.numbers(child)).second;
        if (const std::size_t count = numbers.at({}).size(); count < operation->count) {
            fail(ErrorKind::input, "node \"{:.200}\": <{}> has {} numbers, and needs {}", name_of(node), operation->tag,
                 count, operation->count);
        }
        interchange::merge(drivers, numbers.drivers);
    }
    const auto product = [steps = std::move(steps)](const Moment& moment) {
        dmat4 matrix{1};
        for (const auto& [operation, numbers] : steps) {
            const std::vector<double> given = numbers.at(moment);
            // What grows from nothing must keep its rotation meanwhile.
            const bool may_vanish = moment.take && operation->matrix == scaling;
            matrix *= may_vanish ? glm::scale(dmat4{1}, interchange::invertible(glm::make_vec3(given.data())))
                                 : operation->matrix(given.data());
        }
        return matrix;
    };
    return {product, std::move(drivers)};
}

} // namespace angara::engine::dae
