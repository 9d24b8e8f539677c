// Grids, volumes and their material.

#include "angara/volume.h"
#include "functions.h"

namespace angara::python {

using SharedGrid = std::shared_ptr<const Grid>;
using SharedGrids = std::map<std::string, SharedGrid>;

template <>
inline constexpr const char* handle_name<SharedGrid> = "Grid";

namespace {

SharedGrid new_grid(const std::array<std::uint32_t, 3>& size, int channels, std::span<const float> values,
                    const Transform& transform, const Vec3& background) {
    return std::make_shared<const Grid>(Grid{size, channels, {values.begin(), values.end()}, transform, background});
}

Mesh new_volume(const SharedGrids& shared) {
    Grids grids;
    for (const auto& [name, grid] : shared) grids[name] = *grid;
    return make_volume(grids);
}

std::optional<SharedGrids> grids_of(const Mesh& mesh) {
    std::optional<Grids> grids = volume_grids(mesh);
    if (!grids) return std::nullopt;
    SharedGrids shared;
    for (auto& [name, grid] : *grids) shared[name] = std::make_shared<const Grid>(std::move(grid));
    return shared;
}

} // namespace

void bind_volumes(Module& module) {
    add_record<PrincipledVolume>(
        "PrincipledVolume", "What fills a volume, as Blender defines it. A grid that the volume lacks counts as 1.",
        table_rows(volume_fields, {member("graphs", &PrincipledVolume::graphs,
                                          "Each takes the place of the number or the colour of its name")}));
    module.quick("material_set_volume", &Material::set_volume);
    module.quick("material_volume", &Material::volume);

    module.handle<SharedGrid>();
    module.quick("grid_new", new_grid);
    module.quick(
        "grid_shape", +[](const SharedGrid& grid) {
            return std::pair{grid->size, grid->channels};
        });
    module.quick(
        "grid_values", +[](const SharedGrid& grid) {
            return Memory{std::as_bytes(std::span{grid->values}), grid};
        });
    module.quick(
        "grid_transform", +[](const SharedGrid& grid) { return grid->transform; });
    module.quick(
        "grid_background", +[](const SharedGrid& grid) { return grid->background; });
    module.slow("volume_new", new_volume);
    module.quick("volume_box", make_box_volume);
    module.slow("volume_load", load_volume);
    module.slow("volume_grids", grids_of);
    module.quick("volume_grid_names", volume_grid_names);
}

} // namespace angara::python
