#include "controller/volume/volumes.h"

#include <set>

#include <fmt/ranges.h>
#include <glm/ext/matrix_transform.hpp>
#include <glm/matrix.hpp>

#include "controller/boxes.h"
#include "controller/compiled_scene.h"
#include "controller/object_records.h"
#include "controller/volume/bake.h"
#include "scene/conversions.h"

namespace angara::engine {
namespace {

/// A baked volume, and all that it follows from.
struct Bake {
    std::shared_ptr<const Volume> volume;
    VolumeMaterial material;
    VolumeObject object;
    std::shared_ptr<const BakedVolume> result;
    std::uint64_t graph_points = 0;
};

/// Only searched, since its order follows from addresses.
using Bakes = std::multimap<const Volume*, Bake>;

const Bake* find_bake(const Bakes& bakes, const Bake& wanted) {
    const auto [first, end] = bakes.equal_range(wanted.volume.get());
    const auto found = std::find_if(first, end, [&](const auto& entry) {
        return entry.second.object == wanted.object && entry.second.material == wanted.material;
    });
    return found != end ? &found->second : nullptr;
}

/// For each component: the least or the greatest of an input's fields, or 1.
vec3 extreme(const std::vector<LatticeField>& fields, float LatticeField::*which) {
    vec3 result{1};
    for (int c = 0; c < 3 && !fields.empty(); ++c) result[c] = fields[c % fields.size()].*which;
    return result;
}

vec3 extinction_shares(const vec3& color, const vec3& absorption_color) {
    return color + glm::max(1.0f - color, 0.0f) * glm::max(1.0f - glm::sqrt(absorption_color), 0.0f);
}

float finite(double value) { return static_cast<float>(std::min(value, 1e30)); }

/// Whether floats hold the square of the cells that a ray crosses in a metre.
bool is_trackable(const dmat4& to_lattice) {
    const double most = std::max({glm::length(to_lattice[0]), glm::length(to_lattice[1]), glm::length(to_lattice[2])});
    return most > 1e-15 && most < 1e15;
}

struct Leaf {
    Bounds box;
    std::uint32_t volume = 0;
};

/// Splits at the median of the longest side.
void add_tree(std::span<Leaf> leaves, std::vector<gpu::VolumeNode>& nodes) {
    Bounds box;
    for (const Leaf& leaf : leaves) box.grow(leaf.box);
    const std::size_t own = nodes.size();
    nodes.push_back({{box.low.x, box.low.y, box.low.z},
                     0,
                     {box.high.x, box.high.y, box.high.z},
                     leaves.size() == 1 ? leaves[0].volume : NO_INDEX});
    if (leaves.size() > 1) {
        const vec3 size = box.size();
        const int axis = size.x == max_component(size) ? 0 : size.y >= size.z ? 1 : 2;
        const std::size_t half = leaves.size() / 2;
        std::ranges::sort(leaves, {}, [&](const Leaf& leaf) {
            return std::pair{leaf.box.centre()[axis], leaf.volume};
        });
        add_tree(leaves.first(half), nodes);
        add_tree(leaves.subspan(half), nodes);
    }
    nodes[own].skip = static_cast<std::uint32_t>(nodes.size());
}

/// The volumes of one scene.
class Writer {
public:
    Writer(const PlacedScene& from, const Bakes& earlier, Segments& buffer)
        : from_(from), earlier_(earlier), buffer_(buffer) {}

    void add(std::uint32_t surface_index) {
        const PlacedSurface& surface = from_.surfaces[surface_index];
        const Placement& object = from_.placed.objects[surface.object];
        if (!is_well_conditioned(object.transform)) return;
        const Material& material = material_at(from_.scene, material_index(from_.scene, *surface.part));
        const BakedVolume* baked = bake(*surface.part, material, object);
        if (baked == nullptr) return;

        const dmat4 to_object = glm::scale(baked->lattice.to_object, dvec3{VOLUME_CELL});
        const vec3 size = vec3{baked->lattice.steps} / float{VOLUME_CELL};
        Bounds box = transformed({vec3{0}, size}, object.transform * to_object);
        std::vector<dmat4> keys = object.keys;
        for (dmat4& key : keys) box.grow(transformed({vec3{0}, size}, key *= to_object));
        const dmat4 to_lattice = glm::inverse(object.transform * to_object);
        if (!is_buildable(box) || !is_trackable(to_lattice)) return;

        const ivec3 cells = baked->lattice.cells().size();
        gpu::VolumeRecord record{.size = pack(size, 0x1p-19f * std::max(max_component(size), 1.0f)),
                                 .hidden_from = object.hidden_from,
                                 .light_group = from_.groups.index(material.light_group),
                                 .surface = surface_index};
        std::copy_n(&cells.x, 3, std::begin(record.cells));
        store_rows(to_lattice, std::begin(record.to_lattice));
        store_rows(surface.flattened ? dmat4{1} : glm::inverse(object.transform), std::begin(record.to_surface));
        const VolumeMaterial& own = volume_material_of(material);
        const double units = units_in_a_metre(own, object.transform);
        set_extinction(*baked, own, units, record);
        brightest_ = std::max(brightest_, finite(set_emission(*baked, units, record) * glm::length(box.size())));
        leaves_.push_back({leaf_box(box), static_cast<std::uint32_t>(records_.size())});
        records_.push_back(record);
        tracks_.push_back(std::move(keys));
    }

    /// The records come after the fields, which then stay in their places.
    void finish(CompiledScene& compiled) {
        if (records_.empty()) return;
        MotionArena arena{end_of_buffer()};
        for (std::size_t i = 0; i < records_.size(); ++i) records_[i].track = arena.add_track(tracks_[i]);
        std::vector<gpu::VolumeNode> nodes;
        add_tree(leaves_, nodes);
        compiled.layout.volumes = {arena.append(nodes), static_cast<std::uint32_t>(nodes.size()),
                                   arena.append(records_), brightest_ > 0 ? 1U : 0U};
        buffer_.push_back(std::move(arena).finish());
        compiled.needs_full_shading = true;
        compiled.brightest = std::max(compiled.brightest, brightest_);
        if (brightest_ > 0) compiled.dimmest = std::min(compiled.dimmest, brightest_);
    }

    Bakes bakes;
    std::set<std::string> warnings;

private:
    /// For one geometry and material.
    struct Use {
        ObjectReads reads;
        /// Where it is the same for all objects.
        std::optional<const BakedVolume*> shared;
    };

    const BakedVolume* bake(const MeshPart& part, const Material& material, const Placement& object) {
        const std::shared_ptr<const Volume>& volume = part.geometry->volume;
        const auto [entry, is_new] = uses_.try_emplace({&part, &material});
        Use& use = entry->second;
        if (use.shared) return *use.shared;
        const VolumeMaterial& own = volume_material_of(material);
        if (is_new) {
            use.reads = object_reads(*volume, own);
            check(*volume, material, use.reads);
        }
        Bake wanted{volume, baked_part(own), own.graphs.empty() ? VolumeObject{} : read(object, use.reads)};
        const Bake* found = find_bake(bakes, wanted);
        if (found == nullptr) found = &bakes.emplace(volume.get(), made(std::move(wanted), material.name))->second;
        if (!use.reads.transform && use.reads.attributes.empty()) use.shared = found->result.get();
        return found->result.get();
    }

    Bake made(Bake wanted, const std::string& name) {
        if (const Bake* kept = find_bake(earlier_, wanted);
            kept && graph_points_ + kept->graph_points <= max_graph_points) {
            graph_points_ += kept->graph_points;
            return *kept;
        }
        try {
            const std::uint64_t before = graph_points_;
            if (auto baked = bake_volume(*wanted.volume, wanted.material, wanted.object, graph_points_))
                wanted.result = std::make_shared<const BakedVolume>(std::move(*baked));
            wanted.graph_points = graph_points_ - before;
        } catch (const Error& error) {
            fail(error.kind(), "the volume of material \"{}\": {}", name, error.what());
        }
        return wanted;
    }

    void check(const Volume& volume, const Material& material, const ObjectReads& reads) {
        if (!reads.of_ray.empty()) {
            warnings.insert(fmt::format("material \"{}\": a volume's graphs know no ray and no camera, so its {} node "
                                        "gives a constant",
                                        material.name, reads.of_ray));
        }
        const VolumeMaterial& own = volume_material_of(material);
        std::vector<std::string_view> names;
        for (const auto& [name, grid] : volume.grids) names.push_back(name);
        const auto check_grid_of = [&](const char* input, const std::string& grid, std::string_view effect) {
            if (names.empty() || grid.empty() || volume.grids.contains(grid) || own.graphs.contains(input)) return;
            warnings.insert(
                fmt::format(R"(material "{}": its volume has no grid "{}", so {}; set {}_attribute to one of {})",
                            material.name, grid, effect, input, fmt::join(names, ", ")));
        };
        check_grid_of("density", own.values.density_attribute, "the density fills its box");
        check_grid_of("color", own.values.color_attribute, "it has one colour");
        if (own.values.blackbody_intensity > 0)
            check_grid_of("temperature", own.values.temperature_attribute, "its whole box glows");
    }

    VolumeObject read(const Placement& object, const ObjectReads& reads) {
        ObjectReader& reader = readers_.try_emplace(reads.attributes, from_, reads.attributes).first->second;
        const gpu::ObjectInfo info = reader.records.add(object, false);
        VolumeObject result{.values = {xyz(info.generated_scale), xyz(info.generated_offset)}};
        if (reads.transform) result.to_world = glm::translate(dmat4{1}, dvec3{from_.origin}) * object.transform;
        if (reads.random) result.values.random = info.random;
        for (std::uint32_t i = 0; info.constants != NO_INDEX && i < reads.attributes.size(); ++i)
            result.values.attributes[reads.attributes[i]] = *reader.arena.at<vec4>(info.constants + i);
        return result;
    }

    std::uint32_t end_of_buffer() const {
        const std::uint64_t end = buffer_.back().offset + Arena::units_for(buffer_.back().size());
        if (end >= NO_INDEX / 2) fail(ErrorKind::device, "the scene's volumes take more than 32 GiB; resample them");
        return static_cast<std::uint32_t>(end);
    }

    std::uint32_t offset_of(const LatticeField& field) {
        const auto [entry, is_new] = offsets_.try_emplace(field.arena.get(), end_of_buffer());
        if (is_new) buffer_.push_back({entry->second, field.arena});
        return entry->second;
    }

    gpu::VolumeInput input(const vec3& factor, const std::vector<LatticeField>& fields, std::size_t components) {
        gpu::VolumeInput made{pack(factor), {NO_INDEX, NO_INDEX, NO_INDEX}};
        for (std::size_t c = 0; c < components && !fields.empty(); ++c)
            made.fields[c] = offset_of(fields[c % fields.size()]);
        return made;
    }

    void set_extinction(const BakedVolume& baked, const VolumeMaterial& material, double units,
                        gpu::VolumeRecord& record) {
        const PrincipledVolume& values = material.values;
        const auto constant = [&](std::string_view name, const vec3& value) {
            return material.graphs.contains(name) ? vec3{1} : value;
        };
        const vec3 color = constant("color", to_engine(values.color));
        const vec3 absorption = constant("absorption_color", to_engine(values.absorption_color));
        record.density = offset_of(baked.density[0]);
        record.color = input(color, baked.color, 3);
        record.absorption_color = input(absorption, baked.absorption_color, 3);
        record.anisotropy = input(constant("anisotropy", vec3{values.anisotropy}), baked.anisotropy, 1);

        // Extinction rises with the colour, and falls with the absorption colour.
        const auto shares = [&](float LatticeField::*of_color, float LatticeField::*of_absorption) {
            return extinction_shares(color * extreme(baked.color, of_color),
                                     absorption * extreme(baked.absorption_color, of_absorption));
        };
        const float most = std::min(max_component(shares(&LatticeField::high, &LatticeField::low)), 1e18f);
        const float least = -max_component(-shares(&LatticeField::low, &LatticeField::high));
        const double to_bound = units * most * constant("density", vec3{values.density}).x;
        record.to_bound = static_cast<float>(std::min(to_bound, 1e30 / std::max(baked.density[0].high, 1.0f)));
        record.to_shares = most > 1e-30f ? 1 / most : 0;
        record.is_grey = least >= most * (1 - 1e-6f) ? 1 : 0;
    }

    /// Returns the most radiance that a metre may add.
    double set_emission(const BakedVolume& baked, double units, gpu::VolumeRecord& record) {
        const float most = baked.emission.empty() ? 0 : max_component(extreme(baked.emission, &LatticeField::high));
        record.emission = input(vec3{static_cast<float>(units)}, baked.emission, 3);
        record.glow = most > 0 ? offset_of(baked.glow[0]) : NO_INDEX;
        return units * most;
    }

    /// Finds these attributes of objects.
    struct ObjectReader {
        ObjectReader(const PlacedScene& from, std::vector<std::string> attributes)
            : names(std::move(attributes)), records(from.scene, from.placed, from.known, names, arena) {}

        std::vector<std::string> names;
        Arena arena;
        ObjectRecords records;
    };

    const PlacedScene& from_;
    const Bakes& earlier_;
    Segments& buffer_;
    std::map<std::pair<const MeshPart*, const Material*>, Use> uses_;
    std::map<std::vector<std::string>, ObjectReader> readers_;
    std::map<const Arena*, std::uint32_t> offsets_;
    std::uint64_t graph_points_ = 0;
    std::vector<gpu::VolumeRecord> records_;
    std::vector<std::vector<dmat4>> tracks_;
    std::vector<Leaf> leaves_;
    float brightest_ = 0;
};

} // namespace

struct VolumeCompiler::State {
    Log log;
    Bakes bakes;
    /// Each is given once.
    std::set<std::string> warnings;
};

VolumeCompiler::VolumeCompiler(Log log) : state_(std::make_unique<State>(State{std::move(log)})) {}
VolumeCompiler::~VolumeCompiler() = default;

void VolumeCompiler::add_volumes(const PlacedScene& scene, CompiledScene& compiled) {
    Writer writer{scene, state_->bakes, compiled.buffers.at(static_cast<std::size_t>(SceneBuffer::lookup))};
    bool has_volume = false;
    for (const Mesh& mesh : scene.scene.meshes) {
        for (const MeshPart& part : mesh.parts) {
            has_volume |= part.geometry->volume != nullptr;
            const Material& material = material_at(scene.scene, material_index(scene.scene, part));
            if (part.geometry->volume || !material.volume) continue;
            writer.warnings.insert(fmt::format("material \"{}\": its volume does not fill mesh \"{}\", which is a "
                                               "surface; use a volume's box, or give the material an interior",
                                               material.name, mesh.name));
        }
    }
    for (std::uint32_t i = 0; has_volume && i < scene.surfaces.size(); ++i) {
        if (scene.surfaces[i].part->geometry->volume) writer.add(i);
    }
    writer.finish(compiled);
    state_->bakes = std::move(writer.bakes);
    for (const std::string& warning : writer.warnings) {
        if (state_->warnings.insert(warning).second) state_->log.write(LogLevel::warning, warning);
    }
}

} // namespace angara::engine
