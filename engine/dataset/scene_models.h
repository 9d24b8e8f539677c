// The rigid models behind the instances of one scene.
#pragma once

#include "dataset/instances.h"

namespace angara::engine {

struct SceneModels {
    std::vector<LabeledModel> models;
    /// For each, its parts in its own space. They point into the scene.
    std::vector<std::vector<PlacedPart>> parts;
};

/// Gives each instance a model. Those with the same class, meshes, materials and scale share one.
SceneModels assign_models(InstanceTable& table);

} // namespace angara::engine
