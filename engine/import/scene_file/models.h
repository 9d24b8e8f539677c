#pragma once

#include <map>

#include "import/scene_file/materials.h"

namespace angara::engine::scene_file {

/// Places model files in a scene. Each is read once, and all its placements share its geometry.
class Models {
public:
    Models(SourceFile& source, Materials& materials, Scene& scene)
        : source_(source), materials_(materials), scene_(scene) {}

    /// Copies the nodes of the object's `model` under `parent`, with the object's `material` and `materials`.
    void place(const Json& object, std::uint32_t parent);

private:
    struct Model {
        Scene scene;
        /// From the model's indices to the scene's, for the materials that some placement left as they are.
        std::map<std::uint32_t, std::uint32_t> materials;
        /// Where its meshes start in the scene, for each distinct set of overrides.
        std::map<std::string, std::uint32_t> first_meshes;
    };

    Model& load(const Json& name);
    void add_meshes(Model& model, const Json& object);
    std::optional<std::uint32_t> material_for(Model& model, std::optional<std::uint32_t> index, const Json& object);

    SourceFile& source_;
    Materials& materials_;
    Scene& scene_;
    std::map<std::filesystem::path, Model> models_;
};

} // namespace angara::engine::scene_file
