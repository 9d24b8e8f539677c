// The only file that includes OpenVDB, whose headers take long to compile.
#include <openvdb/io/Stream.h>
#include <openvdb/openvdb.h>
#include <tbb/global_control.h>

#include "reader/vdb/grid_builder.h"

namespace angara::reader {
namespace {

ivec3 to_ivec3(const openvdb::Coord& at) { return {at.x(), at.y(), at.z()}; }

/// Returns whether the grid is of this type.
template <typename Grid>
bool add_grid(const openvdb::GridBase& base, engine::VdbModule::BoxCheck check, engine::GridFile& file) {
    if (base.type() != Grid::gridType()) return false;
    const auto& tree = static_cast<const Grid&>(base).tree();
    // OpenVDB multiplies rows from the left, so its rows are our columns.
    const openvdb::Mat4d matrix = base.transform().baseMap()->getAffineMap()->getMat4();
    engine::dmat4 transform{1};
    for (int row = 0; row < 4; ++row) transform[row] = {matrix(row, 0), matrix(row, 1), matrix(row, 2), matrix(row, 3)};

    GridBuilder builder{base.getName(),
                        channels_of<typename Grid::ValueType>,
                        transform,
                        to_vec3(tree.background()),
                        base.getGridClass() == openvdb::GRID_LEVEL_SET,
                        check};
    auto tile = tree.cbeginValueAll();
    for (tile.setMaxDepth(tile.getLeafDepth() - 1); tile; ++tile) {
        const openvdb::CoordBBox box = tile.getBoundingBox();
        builder.add_tile(to_ivec3(box.min()), box.dim().x(), to_vec3(*tile), tile.isValueOn());
    }
    for (auto leaf = tree.cbeginLeaf(); leaf; ++leaf) {
        builder.add_leaf(to_ivec3(leaf->origin()), [&](unsigned i) {
            return std::pair{to_vec3(leaf->getValue(i)), leaf->isValueOn(i)};
        });
    }
    file.grids.push_back(std::move(builder).finish());
    return true;
}

} // namespace

engine::GridFile read_openvdb(std::istream& stream, engine::VdbModule::BoxCheck check) {
    // The stacks of a large machine's threads would use up the allowance.
    const tbb::global_control one_thread{tbb::global_control::max_allowed_parallelism, 1};
    openvdb::initialize();
    // OpenVDB does not look whether a read has failed.
    stream.exceptions(std::ios::failbit | std::ios::badbit);
    const openvdb::GridPtrVecPtr grids = openvdb::io::Stream{stream, false}.getGrids();
    engine::GridFile file;
    for (const openvdb::GridBase::Ptr& grid : *grids) {
        if (!grid->transform().isLinear()) {
            file.ignored.push_back("grid \"" + grid->getName() + "\", which lies in a frustum");
        } else if (!add_grid<openvdb::FloatGrid>(*grid, check, file) &&
                   !add_grid<openvdb::DoubleGrid>(*grid, check, file) &&
                   !add_grid<openvdb::Vec3SGrid>(*grid, check, file) &&
                   !add_grid<openvdb::Vec3DGrid>(*grid, check, file)) {
            file.ignored.push_back("grid \"" + grid->getName() + "\" of type " + grid->valueType());
        }
    }
    return file;
}

} // namespace angara::reader
