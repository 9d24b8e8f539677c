#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "base/math.h"

namespace angara::engine::stl {

/// What the two spare bytes of a binary file's facets mean. STL does not say, and programs disagree:
///
/// | Convention | Told by | A facet has its own colour where | Lowest five bits |
/// |---|---|---|---|
/// | VisCAM, SolidView | | bit 15 is set | blue |
/// | Materialise Magics | "COLOR=" and the part's colour in the header | bit 15 is clear | red |
/// | MeshLab's form of that | its own header | bit 15 is set | red |
class FacetColors {
public:
    FacetColors(std::string_view header, std::span<const std::uint16_t> attributes);

    /// Linear; nothing for a facet without a colour.
    std::optional<vec3> color(std::uint16_t attribute) const;

private:
    std::optional<vec3> part_color_;
    bool are_colors_ = true, is_own_if_set_ = true;
};

} // namespace angara::engine::stl
