#pragma once

#include <random>

#include "scene/scene.h"

namespace angara::test {

/// The same numbers with every standard library, which its distributions do not promise.
class Dice {
public:
    explicit Dice(std::uint32_t seed) : random_(seed) {}

    std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(random_() % count); }
    bool one_in(std::uint32_t count) { return below(count) == 0; }
    /// Multiples of 1/64 above 0 and up to 1, whose sums and products are exact.
    float share() { return static_cast<float>(1 + below(64)) / 64; }
    engine::vec3 shares() { return {share(), share(), share()}; }

private:
    std::mt19937 random_;
};

/// A valid scene with a view, in which every name is unique. It has only what glTF, OBJ and the scene file all express:
/// a hierarchy, shared meshes with UVs, constant materials, and point lamps.
engine::Scene plain_scene(Dice& dice);

/// Changes one thing, to any feature and often to an extreme. The scene stays valid, and its names unique.
void make_odder(engine::Scene& scene, Dice& dice);

/// The same scene, built in another order.
engine::Scene shuffled(const engine::Scene& scene, Dice& dice);

} // namespace angara::test
