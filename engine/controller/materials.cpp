#include "controller/materials.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "controller/glass.h"
#include "controller/inputmap/program.h"
#include "controller/material_textures.h"
#include "controller/ray_visibility.h"
#include "image/udim.h"
#include "scene/equality.h"
#include "scene/graph_checks.h"

namespace angara::engine {
namespace {

#define ANGARA_INPUT(name, kind, x, y, z) Input::name,
constexpr Input first_layer_input = std::array{LAYER_INPUTS(ANGARA_INPUT)}.front();
#undef ANGARA_INPUT
constexpr std::uint32_t binding_units = sizeof(gpu::InputBinding) / Arena::unit;

bool is_constant(const InputSource& source) { return !source.texture && !source.graph; }

bool equals(const Material& material, Input input, float value) {
    const InputSource source = material.source(input);
    const bool is_scalar = material_inputs.at(static_cast<std::size_t>(input)).kind == InputKind::scalar;
    return is_constant(source) && (is_scalar ? source.factor.x == value : source.factor == vec3{value});
}

bool scatters(const Medium& medium) { return max_component(to_engine(medium.scattering)) > 0; }

bool has_layers(const Material& material) {
    return material.inputs.lower_bound(first_layer_input) != material.inputs.end();
}

gpu::SolidRecord solid_record(const Medium& medium, float ior, int priority, bool has_surface) {
    return {pack(to_engine(medium.absorption) + to_engine(medium.scattering)),
            pack(to_engine(medium.scattering)),
            medium.anisotropy,
            ior,
            priority,
            has_surface ? 1U : 0U};
}

void store(float& field, const vec3& value) { field = value.x; }
void store(gpu::float4& field, const vec3& value) { field = pack(value); }

std::uint32_t material_flags(const Material& material) {
    const auto flag = [](bool set, std::uint32_t bit) { return set ? bit : 0; };
    const auto has = [&](Input input) { return material.inputs.contains(input); };
    const InputSource normal = material.source(Input::normal);
    return flag(!material.unlit && !equals(material, Input::emission, 0), MATERIAL_EMITS) |
           flag(material.double_sided, MATERIAL_DOUBLE_SIDED) | flag(material.unlit, MATERIAL_UNLIT) |
           flag(material.alpha_mode == AlphaMode::mask, MATERIAL_MASK) |
           flag(material.alpha_mode == AlphaMode::blend, MATERIAL_BLEND) |
           flag(has(Input::normal) || has(Input::clearcoat_normal) || has(Input::anisotropy) || has(Input::hair),
                MATERIAL_NEEDS_TANGENT) |
           flag(normal.texture && normal.texture->uv_set != 0, MATERIAL_TANGENT_FROM_UV1) |
           flag(material.holdout, MATERIAL_HOLDOUT) | flag(material.shadow_catcher, MATERIAL_CATCHER) |
           flag(has_no_surface(material), MATERIAL_NO_SURFACE) | flag(is_clear(material), MATERIAL_CLEAR) |
           flag(passes_light_samples(material), MATERIAL_PASSES_SAMPLES) |
           flag(material.shadows_bumps, MATERIAL_SHADOWS_BUMPS) | flag(material.tint != nullptr, MATERIAL_TINTS) |
           flag(!equals(material, Input::subsurface, 0), MATERIAL_SUBSURFACE);
}

void store_constants(const Material& material, const LightGroups& groups, gpu::MaterialRecord& record) {
#define ANGARA_STORE(name, kind, x, y, z) store(record.name, material.source(Input::name).factor);
    MATERIAL_INPUTS(ANGARA_STORE)
#undef ANGARA_STORE
    record.flags |= material_flags(material);
    record.subsurface_radius = pack(glm::max(material.subsurface_radius, 1e-9f));
    record.alpha_cutoff = material.alpha_cutoff;
    record.light_group = groups.index(material.light_group);
}

gpu::SolidRecord solid_record(const Material& material) {
    const auto value_of = [&](Input input, float usual) {
        const InputSource source = material.source(input);
        return is_constant(source) || material.surface || material.tint ? source.factor.x : usual;
    };
    gpu::SolidRecord record = solid_record(material.interior.value(), std::max(value_of(Input::ior, 1.5f), 1.0f),
                                           material.priority, !has_no_surface(material));
    record.dispersion = value_of(Input::dispersion, 0);
    record.refracts_alone = material.refracts_alone ? 1U : 0U;
    return record;
}

bool needs_full_shading(const Material& material) {
    return has_layers(material) || has_no_surface(material) || (material.interior && scatters(*material.interior));
}

/// Whether its binding holds its factor and offset as they are.
bool is_plain_texture(const InputSource& source) {
    return source.texture && !source.graph && source.part != TexelPart::bump;
}

/// What the geometry, the shells, the texels and the choice of kernels take from a material.
auto traits_of(const Material& material) {
    std::vector<std::pair<Input, InputSource>> varying;
    for (auto [input, source] : material.inputs) {
        if (is_plain_texture(source)) source.factor = source.offset = vec3{0};
        if (!is_constant(source)) varying.emplace_back(input, source);
    }
    return std::tuple{material_flags(material),
                      material.interior.has_value(),
                      transmits(material),
                      is_passable(material),
                      needs_full_shading(material),
                      varying,
                      material.tint};
}

/// A program, and the member of a material's record that is to hold its offset. The sky's has none.
struct PendingGraph {
    GraphProgram program;
    std::uint32_t record = 0;
    std::uint32_t gpu::MaterialRecord::*member = nullptr;
    /// As for `store_graph`.
    std::vector<TextureUse> uses;
};

class MaterialCompiler {
public:
    MaterialCompiler(const Scene& scene, const LightGroups& groups, TextureTable& textures)
        : scene_(scene), groups_(groups), textures_(textures) {
        result_.materials.resize(scene.materials.size() + 1);
        solids_.push_back(solid_record(scene.fog ? scene.fog->medium : Medium{}, 1, 0, false));
        result_.layout.sky_graph = NO_INDEX;
        result_.layout.has_fog = scene.fog ? 1 : 0;
        result_.needs_full_shading = scene.fog.has_value();
    }

    void add(std::uint32_t index) {
        if (result_.materials[index].offset != NO_INDEX) return;
        const Material& material = material_at(scene_, index);
        gpu::MaterialRecord record{};
        store_constants(material, groups_, record);
        record.solid = add_solid(material);
        record.index = added_++;
        add_bindings(material, record);

        CompiledMaterial& compiled = result_.materials[index];
        compiled.offset = result_.arena.append(std::vector{record});
        compiled.solid = record.solid;
        compiled.emission = material.source(Input::emission);
        add_graphs(material, compiled);
        compiled.emits = (record.flags & MATERIAL_EMITS) != 0;
        result_.shadows_bumps |= material.shadows_bumps;
        result_.has_holdout |= material.holdout;
        result_.has_catcher |= material.shadow_catcher;
        if (material.alpha_mode == AlphaMode::blend) result_.layout.has_blend = 1;
        if (has_no_surface(material)) result_.layout.has_open_media = 1;
        result_.needs_full_shading |= needs_full_shading(material);
    }

    /// Its materials have been added.
    void add_shell(const std::vector<Placement>& objects, Shell shell) {
        for (const ObjectPart& part : shell.parts) {
            const std::uint32_t index = material_index(scene_, mesh_part(scene_, objects, part));
            if (index == shell.material || !bounds_shell(material_at(scene_, index))) continue;
            const auto [entry, is_new] = variants_.try_emplace({index, shell.material});
            if (is_new) entry->second = add_variant(index, shell.material);
            result_.shell_records.emplace(part, entry->second);
        }
        result_.shells.push_back(std::move(shell));
    }

    void add_sky(const Sky& sky, const GraphProgram& program) {
        graphs_.push_back({program});
        result_.graphs.outputs = std::max(result_.graphs.outputs, 1U);
        if (reads_ray_kind(*graph_of(sky))) result_.layout.sky_reads_ray = result_.layout.reads_ray_kinds = 1;
    }

    /// Once all materials have been added, and before their records are copied.
    void store_graphs() {
        std::set<std::string> names;
        for (const PendingGraph& graph : graphs_)
            names.insert(graph.program.attributes.begin(), graph.program.attributes.end());
        result_.attribute_names.assign(names.begin(), names.end());
        for (const auto& [program, record, member, uses] : graphs_) {
            const std::uint32_t offset = store_graph(program, result_.arena, textures_, result_.attribute_names, uses);
            (member != nullptr ? result_.arena.at<gpu::MaterialRecord>(record)->*member : result_.layout.sky_graph) =
                offset;
            result_.graphs.level = std::max(result_.graphs.level, program.level);
        }
        const auto runs_at_hits = [](const PendingGraph& graph) {
            return graph.member == nullptr || graph.member == &gpu::MaterialRecord::graph;
        };
        result_.graphs.sorts =
            result_.graphs.level > GraphLevel::basic_nodes && std::ranges::count_if(graphs_, runs_at_hits) > 1;
        result_.layout.sorts_graphs = result_.graphs.sorts ? 1 : 0;
    }

    CompiledMaterials finish() && {
        result_.layout.solids = result_.arena.append(solids_);
        return std::move(result_);
    }

private:
    /// A solid has one index of refraction: with two, light would gain or lose energy on its way through.
    std::uint32_t add_variant(std::uint32_t index, std::uint32_t filling) {
        gpu::MaterialRecord record = *result_.arena.at<gpu::MaterialRecord>(result_.materials[index].offset);
        record.solid = result_.materials[filling].solid;
        if ((record.flags & MATERIAL_NO_SURFACE) == 0) record.ior = solids_[record.solid].ior;
        record.dispersion = solids_[record.solid].dispersion;
        return result_.arena.append(std::vector{record});
    }

    std::uint32_t add_solid(const Material& material) {
        if (!material.interior) return NO_SOLID;
        if (solids_.size() > MAX_SOLIDS)
            fail(ErrorKind::input, "the scene has more than {} solid materials", MAX_SOLIDS);
        solids_.push_back(solid_record(material));
        return static_cast<std::uint32_t>(solids_.size() - 1);
    }

    void add_bindings(const Material& material, gpu::MaterialRecord& record) {
        const auto varying = std::count_if(material.inputs.begin(), material.inputs.end(),
                                           [](const auto& input) { return !is_constant(input.second); });
        record.bindings = result_.arena.allocate<gpu::InputBinding>(varying);
        record.opacity_binding = record.emission_binding = NO_INDEX;
        record.graph = record.opacity_graph = record.emission_graph = NO_INDEX;

        for (const auto& [input, source] : material.inputs) {
            if (is_constant(source)) continue;
            // Opacity's comes last, beyond those that shading reads.
            const std::uint32_t position =
                input == Input::opacity ? static_cast<std::uint32_t>(varying - 1) : record.binding_count++;
            const std::uint32_t offset = record.bindings + position * binding_units;
            const gpu::InputBinding binding = binding_for(material, input, source);
            *result_.arena.at<gpu::InputBinding>(offset) = binding;
            if (input == Input::opacity && !source.graph) record.opacity_binding = offset;
            if (input == Input::emission && !source.graph) record.emission_binding = offset;
        }
    }

    void add_graphs(const Material& material, CompiledMaterial& compiled) {
        const std::uint32_t record = compiled.offset;
        const auto output_for = [&](const InputMap& graph, InputKind kind, std::string_view name) {
            return GraphOutput{&graph, kind, fmt::format("material \"{}\", input {}", material.name, name)};
        };
        GraphNeeds& needs = result_.graphs;
        const bool emits = (material_flags(material) & MATERIAL_EMITS) != 0;
        std::vector<GraphOutput> shaded;
        if (material.tint) shaded.push_back(output_for(*material.tint, InputKind::color, "tint"));
        for (const auto& [input, source] : material.inputs) {
            if (!source.graph) continue;
            const InputInfo& info = material_inputs.at(static_cast<std::size_t>(input));
            const std::array output{output_for(*source.graph, info.kind, info.name)};
            if (input != Input::opacity) shaded.push_back(output[0]);
            if (input == Input::opacity && material.alpha_mode != AlphaMode::opaque) {
                graphs_.push_back({compile_graph(output), record, &gpu::MaterialRecord::opacity_graph});
                if (reads_ray_depth(*source.graph)) {
                    fail(ErrorKind::input, "{}: it cannot read the ray's depth; mix with a transparent surface instead",
                         output[0].where);
                }
                if (material.interior && is_switch_by_ray_kind(*source.graph))
                    result_.passing_rays[compiled.solid] = rays_that_pass(graphs_.back().program);
                needs.on_opacity = true;
                needs.on_emission |= emits;
            } else if (input == Input::emission && emits) {
                graphs_.push_back({compile_graph(output), record, &gpu::MaterialRecord::emission_graph});
                compiled.emission_graph = {source.graph, std::make_shared<const GraphProgram>(graphs_.back().program)};
                needs.on_emission = true;
            }
        }
        if (reads_ray_kind(material)) result_.layout.reads_ray_kinds = 1;
        if (shaded.empty()) return;
        graphs_.push_back({compile_graph(shaded), record, &gpu::MaterialRecord::graph});
        for (const Texture& texture : graphs_.back().program.textures)
            graphs_.back().uses.push_back(use_in_graphs(material, texture));
        needs.outputs = std::max(needs.outputs, static_cast<std::uint32_t>(shaded.size()));
    }

    gpu::InputBinding binding_for(const Material& material, Input input, const InputSource& source) {
        gpu::InputBinding binding{
            {}, pack(source.factor), pack(source.offset), static_cast<std::uint32_t>(input), SOURCE_GRAPH};
        if (source.graph || !source.texture) return binding;
        const Texture& texture = *source.texture;
        binding.texture = textures_.add(texture, use_of(material, input), result_.arena);
        if (source.part == TexelPart::bump) {
            // The normal leans away from the rise: (-slope x, -slope y, 1).
            const float steepness = 2 * source.factor.x * static_cast<float>(greatest_width(*texture.bitmap)) / 100;
            binding.factor = {-steepness, -steepness, 0, 0};
            binding.offset = {steepness * level_slope, steepness * level_slope, 1, 0};
            binding.source = SOURCE_RGB;
        } else {
            binding.source = source.part == TexelPart::rgb
                                 ? SOURCE_RGB
                                 : static_cast<std::uint32_t>(source.part) - static_cast<std::uint32_t>(TexelPart::r);
        }
        return binding;
    }

    const Scene& scene_;
    const LightGroups& groups_;
    TextureTable& textures_;
    CompiledMaterials result_;
    std::uint32_t added_ = 0;
    std::vector<gpu::SolidRecord> solids_;
    /// The offsets from `add_variant`, by its arguments.
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> variants_;
    std::vector<PendingGraph> graphs_;
};

} // namespace

bool has_no_surface(const Material& material) {
    return material.interior && !material.unlit && !material.holdout && !material.shadow_catcher &&
           !has_layers(material) && material.alpha_mode == AlphaMode::opaque && equals(material, Input::ior, 1) &&
           equals(material, Input::transmission, 1) && equals(material, Input::metallic, 0) &&
           equals(material, Input::base_color, 1) && equals(material, Input::emission, 0);
}

bool transmits(const Material& material) {
    return !material.unlit && !equals(material, Input::metallic, 1) && !equals(material, Input::transmission, 0);
}

bool is_passable(const Material& material) {
    return bounds_shell(material) || !equals(material, Input::diffuse_transmission, 0) ||
           !equals(material, Input::subsurface, 0);
}

bool is_clear(const Material& material) {
    const InputSource transmission = material.source(Input::transmission);
    return transmits(material) && (transmission.graph || transmission.factor.x + transmission.offset.x >= 0.5f);
}

bool reads_ray_kind(const Material& material) {
    return (material.tint && reads_ray_kind(*material.tint)) ||
           std::ranges::any_of(material.inputs, [](const auto& input) {
               return input.second.graph && reads_ray_kind(*input.second.graph);
           });
}

bool is_filtered(const Material& material) {
    return material.alpha_mode != AlphaMode::opaque || has_no_surface(material);
}

CompiledMaterials compile_materials(const Scene& scene, const std::vector<Placement>& objects,
                                    std::vector<Shell> shells, const LightGroups& groups, TextureTable& textures,
                                    const GraphProgram* sky) {
    MaterialCompiler compiler{scene, groups, textures};
    for (const Placement& object : objects) {
        for (const MeshPart& part : scene.meshes[object.item].parts) compiler.add(material_index(scene, part));
    }
    if (sky != nullptr) compiler.add_sky(scene.sky.value(), *sky);
    compiler.store_graphs();
    for (Shell& shell : shells) compiler.add_shell(objects, std::move(shell));
    return std::move(compiler).finish();
}

bool update_material(const Scene& scene, std::uint32_t index, const Material& before, const LightGroups& groups,
                     CompiledMaterials& compiled) {
    const Material& material = material_at(scene, index);
    CompiledMaterial& own = compiled.materials[index];
    if (own.offset == NO_INDEX) return true;
    // A shell's records are copies of its materials'.
    if (traits_of(material) != traits_of(before) || (!compiled.shell_records.empty() && bounds_shell(material)))
        return false;

    gpu::MaterialRecord& record = *compiled.arena.at<gpu::MaterialRecord>(own.offset);
    store_constants(material, groups, record);
    if (material.interior)
        compiled.arena.at<gpu::SolidRecord>(compiled.layout.solids)[own.solid] = solid_record(material);
    std::uint32_t next = record.bindings;
    for (const auto& [input, source] : material.inputs) {
        if (is_constant(source)) continue;
        const std::uint32_t offset =
            input == Input::opacity ? record.opacity_binding : std::exchange(next, next + binding_units);
        if (!is_plain_texture(source)) continue;
        compiled.arena.at<gpu::InputBinding>(offset)->factor = pack(source.factor);
        compiled.arena.at<gpu::InputBinding>(offset)->offset = pack(source.offset);
    }
    own.emission = material.source(Input::emission);
    return true;
}

} // namespace angara::engine
