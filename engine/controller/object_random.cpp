#include "controller/object_random.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "scene/scene.h"

namespace angara::engine {
namespace {

/// The last rounds of Jenkins' lookup3, over two words.
std::uint32_t hash_pair(std::uint32_t first, std::uint32_t second) {
    constexpr std::uint32_t start = 0xdeadbeef + 2 * sizeof(std::uint32_t) + 13;
    std::array<std::uint32_t, 3> words{start + first, start + second, start};
    std::size_t last = 1;
    for (const int turn : {14, 11, 25, 16, 4, 14, 24}) {
        const std::uint32_t other = words.at(last);
        last = (last + 1) % words.size();
        words.at(last) = (words.at(last) ^ other) - std::rotl(other, turn);
    }
    return words[2];
}

/// Adds a step of a path, without its escapes.
std::uint32_t hash_step(std::uint32_t hash, std::string_view step) {
    for (std::size_t i = 0; i < step.size(); ++i) {
        if (step[i] == '\\' && i + 1 < step.size()) ++i;
        hash = 37 * hash + static_cast<unsigned char>(step[i]);
    }
    return hash;
}

} // namespace

ObjectRandom::ObjectRandom(const Scene& scene, const NodePaths& paths) {
    path_hashes_.reserve(scene.nodes.size());
    for (const Node& node : scene.nodes) {
        const std::uint32_t above = node.parent ? hash_pair(path_hashes_[*node.parent], ~0U) : 0;
        path_hashes_.push_back(hash_step(above, paths.step(path_hashes_.size())));
    }
}

float ObjectRandom::operator()(std::uint32_t node, std::optional<std::uint32_t> instance) const {
    const std::uint32_t word = hash_pair(path_hashes_[node], instance ? *instance + 1 : 0);
    return std::min(static_cast<float>(word) * 0x1p-32f, std::nextafter(1.0f, 0.0f));
}

} // namespace angara::engine
