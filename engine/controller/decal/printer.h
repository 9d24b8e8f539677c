// Prints a scene's decals. Each mesh part on which one lands gets a copy of its material, with graphs that show the
// image, in a copy of its mesh. Other objects keep the originals, and the copies share their geometry.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "base/log.h"
#include "scene/scene.h"

namespace angara::engine {

struct PrintedScene {
    Scene scene;
    /// For each of its meshes, and by material_index: the one of the given scene that it stands for.
    std::vector<std::uint32_t> original_meshes, original_materials;
};

/// Keeps what it made for the last scene. So an edit that leaves a decal's surfaces alone casts no rays, and gives the
/// very same graphs, which the controller then knows to be unchanged.
class DecalPrinter {
public:
    DecalPrinter();
    ~DecalPrinter();
    DecalPrinter(const DecalPrinter&) = delete;
    DecalPrinter& operator=(const DecalPrinter&) = delete;

    /// The scene is valid. The log gets a warning for a decal that lands nowhere.
    PrintedScene print(const Scene& scene, const Log& log);

private:
    struct Made;
    class Run;
    std::unique_ptr<Made> last_;
};

} // namespace angara::engine
