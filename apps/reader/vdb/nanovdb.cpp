// A NanoVDB grid is one block of memory whose nodes hold offsets. Each is checked before it is followed.
#define NANOVDB_USE_BLOSC
#include <nanovdb/util/IO.h>
#include <zlib.h>

#include "reader/vdb/grid_builder.h"

namespace angara::reader {
namespace {

using Handle = nanovdb::GridHandle<>;

ivec3 to_ivec3(const nanovdb::Coord& at) { return {at[0], at[1], at[2]}; }

class Block {
public:
    explicit Block(const Handle& handle)
        : start_(reinterpret_cast<std::uintptr_t>(handle.data())), size_(handle.size()) {}

    template <typename Part>
    const Part& checked(const Part* part, std::uint64_t bytes = sizeof(Part)) const {
        const std::uint64_t offset = reinterpret_cast<std::uintptr_t>(part) - start_;
        if (offset > size_ || bytes > size_ - offset || offset % alignof(Part) != 0)
            throw std::runtime_error{"a node lies outside its grid"};
        return *part;
    }

private:
    std::uintptr_t start_;
    std::uint64_t size_;
};

template <typename Node>
void add_node(const Block& block, const Node* unchecked, const ivec3& origin, GridBuilder& builder) {
    const Node& node = block.checked(unchecked);
    if constexpr (Node::LEVEL == 0) {
        // The leaves of one type differ in size.
        if constexpr (std::is_same_v<typename Node::BuildType, nanovdb::FpN>) {
            if (node.data()->bitWidth() > 16) throw std::runtime_error{"a leaf has too many bits"};
            block.checked(unchecked, node.data()->memUsage());
        }
        builder.add_leaf(origin, [&](unsigned i) { return std::pair{to_vec3(node.getValue(i)), node.isActive(i)}; });
    } else {
        constexpr int side = Node::ChildNodeType::DIM;
        const auto* data = node.data();
        for (std::uint32_t i = 0; i < Node::SIZE; ++i) {
            const ivec3 own = origin + to_ivec3(Node::OffsetToLocalCoord(i)) * side;
            if (data->isChild(i)) {
                add_node(block, data->getChild(i), own, builder);
            } else {
                builder.add_tile(own, side, to_vec3(data->getValue(i)), data->isActive(i));
            }
        }
    }
}

/// Returns whether the grid is of this type.
template <typename Build>
bool add_grid(const Handle& handle, const std::string& name, engine::VdbModule::BoxCheck check,
              engine::GridFile& file) {
    using Root = nanovdb::NanoRoot<Build>;
    const Block block{handle};
    const auto& grid = block.checked(reinterpret_cast<const nanovdb::NanoGrid<Build>*>(handle.data()));
    if (grid.gridType() != nanovdb::mapToGridType<Build>()) return false;
    const Root& root = block.checked(&block.checked(&grid.tree()).root());
    block.checked(&root, Root::memUsage(root.tileCount()));

    const nanovdb::Map& map = grid.map();
    engine::dmat4 transform{1};
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 3; ++column) transform[column][row] = map.mMatD[3 * row + column];
        transform[3][row] = map.mVecD[row];
    }
    GridBuilder builder{
        name, channels_of<typename Root::ValueType>, transform, to_vec3(root.background()), grid.isLevelSet(), check};
    for (std::uint32_t i = 0; i < root.tileCount(); ++i) {
        const auto* tile = root.data()->tile(i);
        if (tile->isChild()) {
            add_node(block, root.data()->getChild(tile), to_ivec3(tile->origin()), builder);
        } else {
            builder.add_tile(to_ivec3(tile->origin()), Root::ChildNodeType::DIM, to_vec3(tile->value),
                             tile->state != 0);
        }
    }
    file.grids.push_back(std::move(builder).finish());
    return true;
}

template <typename... Builds>
void add_any(const Handle& handle, const std::string& name, engine::VdbModule::BoxCheck check, engine::GridFile& file) {
    if (!(add_grid<Builds>(handle, name, check, file) || ...))
        file.ignored.push_back("grid \"" + name + "\", which holds neither numbers nor vectors");
}

/// Later releases of the same layout end the magic number in another digit, which this library would refuse.
nanovdb::io::Header read_header(std::istream& stream) {
    constexpr std::uint64_t letters = ~std::uint64_t{0} >> 8;
    nanovdb::io::Header header;
    stream.read(reinterpret_cast<char*>(&header), sizeof header);
    if ((header.magic & letters) != (NANOVDB_MAGIC_NUMBER & letters)) throw std::runtime_error{"a header is missing"};
    if (header.version.getMajor() != NANOVDB_MAJOR_VERSION_NUMBER) {
        throw std::runtime_error{"its version is " + std::to_string(header.version.getMajor()) + ", and only " +
                                 std::to_string(NANOVDB_MAJOR_VERSION_NUMBER) + " is read; convert it"};
    }
    return header;
}

/// The library's own reader overlooks zlib's verdict, and so takes damaged voxels for sound ones.
void unzip_block(std::istream& stream, Handle& handle) {
    std::uint64_t size = 0;
    stream.read(reinterpret_cast<char*>(&size), sizeof size);
    std::vector<Bytef> packed(size);
    stream.read(reinterpret_cast<char*>(packed.data()), static_cast<std::streamsize>(size));
    uLongf unpacked = handle.size();
    if (uncompress(handle.data(), &unpacked, packed.data(), size) != Z_OK || unpacked != handle.size())
        throw std::runtime_error{"its compressed voxels are damaged"};
}

} // namespace

engine::GridFile read_nanovdb(std::istream& stream, engine::VdbModule::BoxCheck check) {
    using namespace nanovdb;
    stream.exceptions(std::ios::failbit | std::ios::badbit);
    engine::GridFile file;
    // Each segment is a header, a description of each of its grids, and then their blocks.
    while (stream.peek() != std::istream::traits_type::eof()) {
        const io::Header header = read_header(stream);
        std::vector<io::GridMetaData> descriptions(header.gridCount);
        for (io::GridMetaData& description : descriptions) description.read(stream);
        for (const io::GridMetaData& description : descriptions) {
            Handle handle{HostBuffer::create(description.gridSize)};
            if (header.codec == io::Codec::ZIP) {
                unzip_block(stream, handle);
            } else {
                io::Internal::read(stream, handle, header.codec);
            }
            add_any<float, double, Fp4, Fp8, Fp16, FpN, Vec3f, Vec3d>(handle, description.gridName, check, file);
        }
    }
    return file;
}

} // namespace angara::reader
