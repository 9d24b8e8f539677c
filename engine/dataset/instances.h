// The things that masks and annotations tell apart.
#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "angara/dataset_options.h"
#include "dataset/categories.h"
#include "dataset/labels.h"
#include "scene/surface_point.h"

namespace angara::engine {

struct Instance {
    std::string path;
    /// In world space. They point into the scene.
    std::vector<PlacedPart> parts;
};

/// A node at the top of a scene, all of whose objects are one instance.
struct LabeledGroup {
    std::uint32_t node = 0;
    InstanceLabel label;
};

/// How the instances of a scene are found.
struct InstanceRule {
    DatasetInstances level = DatasetInstances::object;
    /// As in `DatasetOptions`.
    std::vector<std::string> categories;
    /// The name of a whole scene that is one instance, and its class if it has none.
    std::string model_name;
};

/// Numbers a scene's instances from 1. The scene must outlive it.
class InstanceTable {
public:
    InstanceTable() = default;
    /// In the order of their paths, so that a number holds in every view. Only the first `nodes` of the scene hold
    /// instances. A pose is that of the instance's node, without its scale; no label has a model yet. Throws an input
    /// error for more than 16 bits can number, and for a class that is not in a fixed list.
    InstanceTable(const Scene& scene, std::size_t nodes, const InstanceRule& rule);
    /// These and no others, in their order. It has no categories.
    InstanceTable(const Scene& scene, const std::vector<LabeledGroup>& groups);

    /// The one of number N is at N - 1.
    const std::vector<Instance>& instances() const { return instances_; }
    const std::vector<InstanceLabel>& labels() const { return labels_; }
    const Categories& categories() const { return categories_; }

    void set_model(std::size_t index, std::size_t model) { labels_[index].model = model; }

    /// Each pixel's number, from the AOV "object-id"; 0 for the background.
    std::vector<std::uint16_t> mask(std::span<const float> object_ids) const;

private:
    std::vector<Instance> instances_;
    std::vector<InstanceLabel> labels_;
    Categories categories_;
    std::unordered_map<std::uint32_t, std::uint16_t> numbers_;
};

} // namespace angara::engine
