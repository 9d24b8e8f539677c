// A decal as a node holds it. The scene controller prints it: see controller/decal/printer.h.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "angara/decal.h"
#include "scene/scene.h"

namespace angara::engine {

/// `add_decal` has checked it.
struct PlacedDecal {
    /// Its `space` and `matrix` are no longer read.
    Decal decal;
    /// From the decal's points to the space of its node.
    dmat4 to_object{1};

    const std::shared_ptr<const Bitmap>& image() const;
};

/// Appends it to the node's, and does not look into its image. Without `to_object`, that follows from the decal's space
/// and from where the node stands. Throws an input error for a value that is out of range.
void add_decal(Scene& scene, std::uint32_t node, const Decal& decal, std::optional<dmat4> to_object = {});

bool has_decals(const Scene& scene);

} // namespace angara::engine
