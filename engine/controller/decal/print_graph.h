// Turns the inputs of a material into graphs that show prints over them.
#pragma once

#include "controller/decal/projection.h"

namespace angara::engine {

/// From the lowest to the topmost.
using Prints = std::vector<std::shared_ptr<const Print>>;

/// What a printed geometry holds in attributes of its own, which its material then reads.
struct PrintAttributes {
    /// Its vertex colours, which would otherwise tint the print too.
    bool colors = false;
    /// Where its vertices lie and face at rest, so that the print stays on it while it deforms.
    bool rest = false;

    auto operator<=>(const PrintAttributes&) const = default;
};

PrintAttributes attributes_for(const Geometry& geometry, const Geometry& at_rest);
Geometry with_print_attributes(const Geometry& geometry, const Geometry& at_rest);

Material with_prints(const Material& material, const Prints& prints, PrintAttributes attributes);

} // namespace angara::engine
