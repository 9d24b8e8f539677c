// What slicers note beside the model: Bambu Studio and OrcaSlicer, and PrusaSlicer with its relatives.
#pragma once

#include "import/three_mf/palette.h"

namespace angara::engine::three_mf {

/// One of the meshes that a slicer's object is made of.
struct SlicerVolume {
    /// False for a modifier, a negative volume, and a support's blocker or enforcer.
    bool is_printed = true;
    /// From 1.
    std::uint32_t filament = 1;
    /// Where it is a run of its object's triangles, the first and the last.
    std::uint32_t first = 0, last = ~0U;
};

struct SlicerObject {
    std::uint32_t filament = 1;
    /// Those that are its components, by the IDs of the objects that these name.
    std::map<std::uint32_t, SlicerVolume> components;
    /// Those that lie in its own mesh, in their order there.
    std::vector<SlicerVolume> runs;
};

/// Empty for a file that is no project.
class Project {
public:
    Project(Package& package, SourceFile& source);

    /// By its ID in the root model; null for one that the project does not list.
    const SlicerObject* find(std::uint32_t object) const;
    /// Only a project that is printed in several filaments has any: a single one's colour is the slicer's default.
    std::optional<Palette::Look> look_of(std::uint32_t filament) const;

private:
    std::map<std::uint32_t, SlicerObject> objects_;
    std::vector<std::optional<vec4>> colors_;
};

} // namespace angara::engine::three_mf
