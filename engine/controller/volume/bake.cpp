#include "controller/volume/bake.h"

#include <set>

#include <glm/ext/matrix_transform.hpp>
#include <glm/matrix.hpp>

#include "controller/inputmap/evaluate.h"
#include "controller/volume/blackbody.h"
#include "scene/conversions.h"
#include "scene/node_table.h"

namespace angara::engine {
namespace {

/// Sums and products of a few of these stay finite.
constexpr float largest_value = 1e18f;

double voxel_volume(const SparseGrid& grid) { return std::abs(glm::determinant(glm::dmat3{grid.transform})); }

bool has_blackbody(const VolumeMaterial& material) {
    return material.values.blackbody_intensity > 0 || material.graphs.contains("blackbody_intensity");
}

/// The box around another, after a transform. Rounding errors do not widen it.
IndexBox mapped_box(const IndexBox& box, const dmat4& transform) {
    constexpr double slack = 1e-6, limit = max_voxel_index;
    IndexBox mapped;
    for (int corner = 0; corner < 8; ++corner) {
        const ivec3 own = glm::mix(box.low, box.high, glm::bvec3{corner & 1, corner & 2, corner & 4});
        const dvec3 point = glm::clamp(dvec3{transform * glm::dvec4{own, 1}}, -limit, limit);
        mapped.grow(ivec3{glm::floor(point + slack)});
        mapped.grow(ivec3{glm::ceil(point - slack)});
    }
    return mapped;
}

/// Those of the volume's grids that the material reads.
std::set<std::string> grids_in_use(const Volume& volume, const VolumeMaterial& material) {
    std::set<std::string> names{material.values.density_attribute, material.values.color_attribute};
    if (has_blackbody(material)) names.insert(material.values.temperature_attribute);
    for (const auto& [input, graph] : material.graphs) {
        for (const MapNode& node : graph->nodes) names.insert(node.attribute);
    }
    std::erase_if(names, [&](const std::string& name) { return name.empty() || !volume.grids.contains(name); });
    return names;
}

Lattice box_lattice(const vec3& size, int resolution) {
    const dvec3 steps = glm::max(glm::ceil(dvec3{size} / double{max_component(size)} * double(resolution)), 1.0);
    return {glm::scale(glm::translate(dmat4{1}, -0.5 * dvec3{size}), dvec3{size} / steps), ivec3{steps}};
}

/// That of the finest grid, with each voxel cut into as many as `resolution` asks for. It reaches one voxel beyond all
/// of the grids, where they have faded to their backgrounds.
std::optional<Lattice> grid_lattice(const std::vector<const SparseGrid*>& grids, int resolution) {
    const SparseGrid& finest = *std::ranges::min(grids, {}, [](const SparseGrid* grid) { return voxel_volume(*grid); });
    IndexBox all;
    for (const SparseGrid* grid : grids) {
        const IndexBox own = occupied_box(*grid);
        if (own.empty()) continue;
        const IndexBox box = mapped_box({own.low - 1, own.high + 1}, glm::inverse(finest.transform) * grid->transform);
        all.grow(box.low);
        all.grow(box.high);
    }
    if (all.empty()) return std::nullopt;
    const ivec3 steps = glm::max(all.high - all.low, 1);
    const int longest = std::max({steps.x, steps.y, steps.z}), parts = (resolution + longest - 1) / longest;
    return Lattice{glm::scale(glm::translate(finest.transform, dvec3{all.low}), dvec3{1.0 / parts}), steps * parts};
}

std::optional<Lattice> choose_lattice(const Volume& volume, const VolumeMaterial& material) {
    const int resolution = material.graphs.empty() ? 1 : material.values.resolution;
    if (volume.grids.empty()) return box_lattice(volume.size, resolution);
    const std::set<std::string> used = grids_in_use(volume, material);
    std::vector<const SparseGrid*> grids;
    for (const auto& [name, grid] : volume.grids) {
        if (used.empty() || used.contains(name)) grids.push_back(&grid);
    }
    const std::optional<Lattice> lattice = grid_lattice(grids, resolution);
    // The margin may take one more cell than a grid's limits allow.
    if (lattice) check_brick_box({ivec3{0}, glm::max(lattice->cells().high - 1, 0)});
    return lattice;
}

/// A grid, as a lattice's voxels see it.
class GridOnLattice {
public:
    GridOnLattice(const SparseGrid& grid, const Lattice& lattice)
        : sampler_(grid), to_grid_(glm::inverse(grid.transform) * lattice.to_object), channels_(grid.channels) {
        const dvec3 shift = glm::round(dvec3{to_grid_[3]});
        const dmat4 error = to_grid_ - glm::translate(dmat4{1}, shift);
        const double largest = std::max({glm::length(error[0]), glm::length(error[1]), glm::length(error[2])});
        if (largest < 1e-9 && glm::length(error[3]) < 1e-5 && glm::length(shift) < 2.0 * max_voxel_index)
            shift_ = ivec3{shift};
    }

    int channels() const { return channels_; }
    vec3 operator()(const ivec3& voxel) const {
        return shift_ ? sampler_.voxel(voxel + *shift_) : sampler_(dvec3{to_grid_ * glm::dvec4{voxel, 1}});
    }
    bool is_uniform(const ivec3& cell) const {
        constexpr std::uint64_t most_voxels = 1 << 20;
        const IndexBox box = mapped_box(voxels_of(cell), to_grid_);
        return box.size().x <= max_grid_side && box.count() < most_voxels && sampler_.is_uniform(box);
    }

private:
    GridSampler sampler_;
    dmat4 to_grid_;
    int channels_;
    /// Where its voxels are the lattice's own.
    std::optional<ivec3> shift_;
};

/// Whether its value may change where no grid does.
bool reads_position(const InputMap& graph) {
    return std::ranges::any_of(graph.nodes, [](const MapNode& node) {
        const MapOpInfo& info = info_of(node.op);
        for (std::size_t i = 0; i < info.operands.size(); ++i) {
            if (node.operand(i) == no_operand && info.operands[i].fallback != Fallback::value) return true;
        }
        return info.reach != MapReach::nothing && node.op != MapOp::attribute;
    });
}

/// One input of the material: its graph, times its grid.
struct Term {
    std::optional<GraphProgram> program;
    bool reads_position = false;
    const GridOnLattice* grid = nullptr;
    bool is_color = false;

    bool varies() const { return program || grid != nullptr; }
    int channels() const { return is_color && (program || grid->channels() == 3) ? 3 : 1; }
};

class Baker {
public:
    Baker(const Volume& volume, const VolumeMaterial& material, const VolumeObject& object, const Lattice& lattice,
          std::uint64_t& graph_points)
        : material_(material), object_(object), lattice_(lattice), graph_points_(graph_points),
          to_object_(glm::transpose(glm::inverse(glm::dmat3{object.to_world}))) {
        for (const std::string& name : grids_in_use(volume, material))
            grids_.try_emplace(name, volume.grids.at(name), lattice);
    }

    BakedVolume bake() {
        const PrincipledVolume& values = material_.values;
        BakedVolume baked{lattice_};
        baked.density = fields_of(term("density", values.density_attribute), nullptr);
        if (baked.density.empty()) baked.density = mask([](std::size_t /*cell*/) { return true; });
        const LatticeField* density = baked.density.data();
        baked.color = fields_of(term("color", values.color_attribute), density);
        baked.absorption_color = fields_of(term("absorption_color"), density);
        baked.anisotropy = fields_of(term("anisotropy"), density, -1);
        if (!glows(material_)) return baked;

        baked.emission = emission();
        baked.glow = mask([&](std::size_t cell) {
            return std::ranges::any_of(baked.emission, [&](const LatticeField& own) { return own.high_in(cell) > 0; });
        });
        return baked;
    }

private:
    Term term(std::string_view input, const std::string& attribute = {}) const {
        const InputKind kind = volume_input(input).kind;
        Term made{.is_color = kind == InputKind::color};
        if (const auto grid = grids_.find(attribute); grid != grids_.end()) made.grid = &grid->second;
        if (const auto graph = material_.graphs.find(input); graph != material_.graphs.end()) {
            made.program = compile_graph(std::array{GraphOutput{graph->second.get(), kind, std::string{input}}});
            made.reads_position = reads_position(*graph->second);
        }
        return made;
    }

    vec3 run(const GraphProgram& program, const ivec3& voxel) const {
        const glm::dvec4 position = lattice_.to_object * glm::dvec4{voxel, 1};
        GraphPoint point = plain_point();
        point.object_position = position;
        point.position = object_.to_world * position;
        point.to_object = {to_object_[0], to_object_[1], to_object_[2]};
        const ObjectValues& own = object_.values;
        const auto attribute = [this, &voxel](const std::string& name) {
            if (const auto grid = grids_.find(name); grid != grids_.end()) return vec4{grid->second(voxel), 1};
            const auto constant = object_.values.attributes.find(name);
            return constant != object_.values.attributes.end() ? constant->second : vec4{0};
        };
        return evaluate_graph(
            program, point,
            {.object = {own.generated_scale, own.generated_offset, vec3{object_.to_world[3]}, own.random},
             .attribute = attribute});
    }

    /// `constant` stands where there is no graph.
    vec3 value(const Term& of, const ivec3& voxel, const vec3& constant = vec3{1}, float least = 0) const {
        vec3 factor = of.grid != nullptr ? (*of.grid)(voxel) : vec3{1};
        if (!of.is_color && of.grid != nullptr && of.grid->channels() == 3)
            factor = vec3{(factor.x + factor.y + factor.z) / 3};
        factor = glm::clamp(factor, 0.0f, largest_value);
        if (factor == vec3{0}) return factor;
        const vec3 own = of.program ? run(*of.program, voxel) : constant;
        return glm::clamp((of.is_color ? own : vec3{own.x}) * factor, least, largest_value);
    }

    bool is_uniform(const Term& of, const ivec3& cell) const {
        if (of.grid != nullptr && !of.grid->is_uniform(cell)) return false;
        if (!of.program || (of.grid != nullptr && (*of.grid)(voxels_of(cell).low) == vec3{0})) return true;
        return !of.reads_position && std::ranges::all_of(of.program->attributes, [&](const std::string& name) {
            const auto grid = grids_.find(name);
            return grid == grids_.end() || grid->second.is_uniform(cell);
        });
    }

    /// Counts the points before any graph runs.
    void spend(const FieldSource& source) {
        lattice_.cells().for_each([&](const ivec3& cell) {
            graph_points_ += source.is_uniform(cell) ? 1 : CELL_VOXELS;
            if (graph_points_ <= max_graph_points) return;
            fail(ErrorKind::input, "the volumes' graphs would run at more than {} points; lower the resolution",
                 max_graph_points);
        });
    }

    /// It matters only in the cells where `density` is not 0.
    std::vector<LatticeField> fields_of(const Term& of, const LatticeField* density, float least = 0) {
        if (!of.varies()) return {};
        const IndexBox cells = lattice_.cells();
        const FieldSource source{[&](const ivec3& cell) {
                                     return (density != nullptr && density->high_in(cells.number_of(cell)) == 0) ||
                                            is_uniform(of, cell);
                                 },
                                 [&](const ivec3& voxel) { return value(of, voxel, vec3{1}, least); }};
        if (of.program) spend(source);
        return make_fields(lattice_, of.channels(), source);
    }

    std::vector<LatticeField> emission() {
        const PrincipledVolume& given = material_.values;
        const std::array terms{term("emission_strength"), term("emission_color"), term("blackbody_intensity"),
                               term("blackbody_tint"),
                               has_blackbody(material_) ? term("temperature", given.temperature_attribute) : Term{}};
        const auto& [strength, color, intensity, tint, kelvin] = terms;
        FieldSource source{[&](const ivec3& cell) {
            return std::ranges::all_of(terms, [&](const Term& each) { return is_uniform(each, cell); });
        }};
        source.value = [&, &strength = strength, &color = color, &intensity = intensity, &tint = tint,
                        &kelvin = kelvin](const ivec3& voxel) {
            dvec3 sum{value(strength, voxel, vec3{given.emission_strength})};
            if (sum.x > 0) sum *= value(color, voxel, to_engine(given.emission_color));
            if (const double share = value(intensity, voxel, vec3{given.blackbody_intensity}).x; share > 0) {
                sum += dvec3{value(tint, voxel, to_engine(given.blackbody_tint))} *
                       blackbody_emission(value(kelvin, voxel, vec3{given.temperature}).x, share);
            }
            return vec3{glm::min(sum, double{largest_value})};
        };
        if (std::ranges::any_of(terms, [](const Term& each) { return each.program.has_value(); })) spend(source);
        return make_fields(lattice_, 3, source);
    }

    /// 1 in the cells of the numbers that are chosen, and else 0.
    std::vector<LatticeField> mask(const std::function<bool(std::size_t)>& is_chosen) const {
        const IndexBox cells = lattice_.cells();
        return make_fields(
            lattice_, 1,
            {[](const ivec3& /*cell*/) { return true; },
             [&](const ivec3& voxel) { return vec3{is_chosen(cells.number_of(voxel / VOLUME_CELL)) ? 1.0f : 0.0f}; }});
    }

    const VolumeMaterial& material_;
    const VolumeObject& object_;
    const Lattice& lattice_;
    std::uint64_t& graph_points_;
    /// Its columns are the rows of the matrix that takes vectors to the object's space.
    glm::mat3 to_object_;
    std::map<std::string, GridOnLattice> grids_;
};

} // namespace

ObjectReads object_reads(const Volume& volume, const VolumeMaterial& material) {
    ObjectReads reads;
    std::set<std::string> attributes;
    for (const auto& [input, graph] : material.graphs) {
        for (const MapNode& node : graph->nodes) {
            const MapOp op = node.op;
            reads.random |= op == MapOp::object_info;
            reads.transform |= op == MapOp::object_info || op == MapOp::geometry || op == MapOp::vector_transform ||
                               (op == MapOp::position && node.space == MapSpace::world);
            if (op == MapOp::attribute && !volume.grids.contains(node.attribute)) attributes.insert(node.attribute);
            if (op == MapOp::light_path || op == MapOp::camera_data || op == MapOp::fresnel ||
                op == MapOp::layer_weight)
                reads.of_ray = info_of(op).name;
        }
    }
    reads.attributes.assign(attributes.begin(), attributes.end());
    return reads;
}

VolumeMaterial baked_part(VolumeMaterial material) {
    PrincipledVolume& values = material.values;
    values.color = values.absorption_color = {};
    values.density = values.anisotropy = 0;
    values.space = {};
    return material;
}

std::optional<BakedVolume> bake_volume(const Volume& volume, const VolumeMaterial& material, const VolumeObject& object,
                                       std::uint64_t& graph_points) {
    const std::optional<Lattice> lattice = choose_lattice(volume, material);
    if (!lattice) return std::nullopt;
    return Baker{volume, material, object, *lattice, graph_points}.bake();
}

} // namespace angara::engine
