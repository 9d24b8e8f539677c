// The properties of a PLY file's vertices that only shader graphs read.
#pragma once

#include <set>

#include "angara/attribute.h"
#include "import/ply/elements.h"
#include "import/source_file.h"

namespace angara::engine::ply {

/// Each number that is not otherwise used becomes an attribute. So does each set such as "wind_x", "wind_y" and
/// "wind_z", or "tint_r" to "tint_a", which is how Blender writes vectors and colours.
class ExtraProperties {
public:
    /// Each is copied to every corner that needs a vertex of its own, so a small file could otherwise fill the memory.
    static constexpr std::size_t most = 64;

    /// `used` holds places in a row. `source` is told of those beyond the first `most`.
    ExtraProperties(const Element& vertices, const std::set<std::size_t>& used, SourceFile& source);

    void add(const Row& row);
    NamedAttributes finish();

private:
    struct Extra {
        std::vector<std::size_t> places;
        std::vector<float> values;
    };

    std::map<std::string, Extra> extras_;
};

} // namespace angara::engine::ply
