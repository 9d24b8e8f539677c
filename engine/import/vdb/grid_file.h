// What the reader finds in a .vdb or .nvdb file.
#pragma once

#include <string>
#include <vector>

#include "base/wire.h"
#include "scene/grid.h"

namespace angara::engine {

struct NamedGrid {
    std::string name;
    SparseGrid grid;
    /// Values that were not finite, and have become the background.
    std::uint64_t repaired = 0;
};

struct GridFile {
    std::vector<NamedGrid> grids;
    /// For `SourceFile::ignore`.
    std::vector<std::string> ignored;
};

inline void transfer(Wire& wire, NamedGrid& named) {
    SparseGrid& grid = named.grid;
    wire(named.name, grid.channels, grid.transform, grid.background, grid.bricks, grid.values, named.repaired);
}

inline void transfer(Wire& wire, GridFile& file) { wire(file.grids, file.ignored); }

} // namespace angara::engine
