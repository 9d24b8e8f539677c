#pragma once

#include <map>
#include <string>

#include "import/scene_file/inputs.h"

namespace angara::engine::scene_file {

/// A scene file's materials. Only used ones enter the scene, so that a spare one never selects a larger kernel.
class Materials {
public:
    /// Graphs may name `maps`.
    Materials(const Json& maps, SourceFile& source, Scene& scene);

    /// Checks the maps, and reads the named materials of `root` and the default material.
    void define(const Json& root);

    /// Until the next call, textures may also name these images of a placed model.
    void offer_images(std::optional<Images> images) { context_.model_images = std::move(images); }

    /// `material`, changed by the keys of this object.
    Material read(const Json& json, Material material);

    /// The scene's index for a material's name, or for an object that changes `base`.
    std::uint32_t add(const Json& json, Material base = {});
    std::uint32_t add(Material material);

    /// Waits for the textures.
    void finish();

private:
    Json definitions_;
    Scene& scene_;
    InputContext context_;
    std::map<std::string, Material> named_;
    std::map<std::string, std::uint32_t> indices_;
};

} // namespace angara::engine::scene_file
