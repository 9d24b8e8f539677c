// The public volumes, and their material.

#include "angara/volume.h"

#include <cmath>

#include <glm/ext/matrix_transform.hpp>

#include "base/fields.h"
#include "import/vdb/vdb.h"
#include "library/materials.h"
#include "scene/input_map.h"
#include "scene/volume.h"
#include "scene/volume_material.h"

namespace angara {

using namespace detail;

namespace {

using engine::IndexBox, engine::ivec3;

engine::SparseGrid sparse_grid(const Grid& grid) {
    if (grid.channels != 1 && grid.channels != 3) refuse("it has {} channels, and must have 1 or 3", grid.channels);
    const auto [x, y, z] = grid.size;
    if (std::max({x, y, z}) > engine::max_grid_side)
        refuse("{} x {} x {} voxels are past the limit of {} a side", x, y, z, engine::max_grid_side);
    const IndexBox voxels{ivec3{0}, ivec3{x, y, z} - 1};
    if (grid.values.size() != voxels.count() * grid.channels) {
        refuse("{} x {} x {} x {} needs {} values, not {}", x, y, z, grid.channels, voxels.count() * grid.channels,
               grid.values.size());
    }
    engine::SparseGrid sparse{grid.channels, to_engine(grid.transform), to_engine(grid.background)};
    if (voxels.count() == 0) return sparse;
    std::vector<float> values;
    IndexBox{ivec3{0}, voxels.high / engine::brick_side}.for_each([&](const ivec3& place) {
        values.clear();
        for (int i = 0; i < engine::brick_voxels; ++i) {
            const ivec3 voxel = place * engine::brick_side + engine::voxel_in_brick(i);
            const float* own =
                voxels.holds(voxel) ? &grid.values[voxels.number_of(voxel) * grid.channels] : &sparse.background.x;
            values.insert(values.end(), own, own + grid.channels);
        }
        sparse.add_brick(place, values);
    });
    return sparse;
}

Grid dense_grid(const engine::SparseGrid& sparse) {
    IndexBox box = occupied_box(sparse);
    // One that was made from an array keeps its indices, and so the bits of its transform.
    if (box.empty() || (glm::min(box.low, 0) == ivec3{0} && glm::max(box.low, box.size()) == box.size()))
        box.low = ivec3{0};
    if (box.count() * sparse.channels > engine::max_grid_values)
        refuse("its box holds more than {} values", engine::max_grid_values);
    const glm::uvec3 size{box.size()};
    Grid grid{{size.x, size.y, size.z},
              sparse.channels,
              {},
              to_public(glm::translate(sparse.transform, engine::dvec3{box.low})),
              to_public(sparse.background)};
    grid.values.reserve(box.count() * sparse.channels);
    const engine::GridSampler sampler{sparse};
    box.for_each([&](const ivec3& voxel) {
        const engine::vec3 value = sampler.voxel(voxel);
        grid.values.insert(grid.values.end(), &value.x, &value.x + sparse.channels);
    });
    return grid;
}

std::string place_of(const std::string& grid) { return fmt::format("grid \"{}\"", grid); }

} // namespace

Mesh make_volume(const Grids& grids) {
    if (grids.empty()) refuse("a volume needs a grid, or a box");
    engine::Volume volume;
    for (const auto& entry : grids)
        volume.grids[entry.first] = engine::within(place_of(entry.first), [&] { return sparse_grid(entry.second); });
    return Access::make<Mesh>(engine::volume_geometry(std::move(volume)));
}

Mesh make_box_volume(const Vec3& size) {
    return Access::make<Mesh>(engine::volume_geometry({.size = to_engine(size)}));
}

Mesh load_volume(const std::filesystem::path& path, const LoadOptions& options) {
    const auto load = [&] {
        engine::SourceFile source{path, to_engine(options)};
        engine::Geometry geometry = read_grids(source);
        source.report_ignored();
        return Access::make<Mesh>(std::move(geometry));
    };
    return guarded([&] { return engine::within(path.string(), load); });
}

std::optional<Grids> volume_grids(const Mesh& mesh) {
    const auto& volume = Access::state(mesh).volume;
    if (!volume) return std::nullopt;
    Grids grids;
    for (const auto& entry : volume->grids)
        grids[entry.first] = engine::within(place_of(entry.first), [&] { return dense_grid(entry.second); });
    return grids;
}

std::optional<std::vector<std::string>> volume_grid_names(const Mesh& mesh) {
    const auto& volume = Access::state(mesh).volume;
    if (!volume) return std::nullopt;
    std::vector<std::string> names;
    for (const auto& [name, grid] : volume->grids) names.push_back(name);
    return names;
}

Material& Material::set_volume(const std::optional<PrincipledVolume>& volume) {
    engine::Material copy = Access::state(*this);
    copy.volume = nullptr;
    if (volume) {
        engine::VolumeMaterial own{*volume};
        own.values.graphs.clear();
        for (const auto& [name, graph] : volume->graphs)
            own.graphs[name] = std::make_shared<const engine::InputMap>(to_engine(graph, engine::volume_input(name)));
        copy.volume = std::make_shared<const engine::VolumeMaterial>(std::move(own));
    }
    engine::validate(engine::Scene{.materials = {copy}});
    return *this = Access::make<Material>(std::move(copy));
}

std::optional<PrincipledVolume> Material::volume() const {
    const auto& own = Access::state(*this).volume;
    if (!own) return std::nullopt;
    PrincipledVolume volume = own->values;
    for (const auto& [name, graph] : own->graphs) volume.graphs[name] = to_public(*graph);
    return volume;
}

} // namespace angara
