#pragma once

#include <map>

#include "import/scene_file/library.h"
#include "import/scene_file/materials.h"
#include "import/scene_file/refinement.h"

namespace angara::engine::scene_file {

/// Places models and other scene files in a scene. All placements of one share its geometry.
class Models {
public:
    Models(const SourceFile& source, Library& library, Materials& materials, Refiner& refiner, Scene& scene);

    /// Copies the nodes of the object's `model` under `parent`, with the object's materials and refinement.
    void place(const Json& object, std::uint32_t parent);

    /// Gives the scene the animations and skins of all placements.
    void finish();

private:
    /// Where the meshes and materials for one set of overrides start in the scene.
    struct Dressing {
        std::uint32_t first_mesh = 0, first_material = 0;
    };

    struct Model {
        const Scene& scene;
        /// A scene file has a default material of its own, which stands after the others.
        bool has_default;
        /// The one that its file shows.
        std::string variant;
        Addresses material_names;
        /// From the model's indices to the scene's: its variants, and the materials that a placement left as they are.
        std::vector<std::uint32_t> variants;
        std::map<std::uint32_t, std::uint32_t> materials;
        std::map<std::string, Dressing> dressings;
        /// By `Refiner::key_of`.
        std::map<std::string, std::vector<Mesh>> meshes;
    };

    Model& load(const Json& object);
    Dressing dress(Model& model, const Json& object);
    std::optional<std::uint32_t> material_for(Model& model, std::uint32_t index, const Json& object);

    const SourceFile& source_;
    Library& library_;
    Materials& materials_;
    Refiner& refiner_;
    Scene& scene_;
    std::map<const Scene*, Model> models_;
    /// By an object's "model" and "import", since finding a file takes longer than placing it.
    std::map<std::string, Model*> by_name_;
    std::map<std::string, std::uint32_t> variants_;
    /// Scenes that hold only the rig of one placement.
    std::vector<Scene> rigs_;
};

} // namespace angara::engine::scene_file
