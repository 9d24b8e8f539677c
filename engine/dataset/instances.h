// The things that masks and annotations tell apart.
#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "angara/dataset_options.h"
#include "scene/scene.h"

namespace angara::engine {

struct Instance {
    std::string name, path;
    /// Into the table's categories.
    std::size_t category = 0;
};

/// Numbers a scene's instances from 1 in the order of their paths, so that a number holds in every view.
class InstanceTable {
public:
    InstanceTable() = default;
    /// Only the first `nodes` of the scene hold instances. Throws an input error for more than 16 bits can number.
    InstanceTable(const Scene& scene, std::size_t nodes, DatasetInstances level);

    /// The one of number N is at N - 1.
    const std::vector<Instance>& instances() const { return instances_; }
    /// In alphabetical order.
    const std::vector<std::string>& categories() const { return categories_; }

    /// Each pixel's number, from the AOV "object-id"; 0 for the background.
    std::vector<std::uint16_t> mask(std::span<const float> object_ids) const;

private:
    std::vector<Instance> instances_;
    std::vector<std::string> categories_;
    std::unordered_map<std::uint32_t, std::uint16_t> numbers_;
};

} // namespace angara::engine
