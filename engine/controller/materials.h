#pragma once

#include <map>
#include <string>
#include <vector>

#include "controller/graph_needs.h"
#include "controller/light_groups.h"
#include "controller/objects.h"
#include "controller/shells.h"
#include "controller/textures.h"
#include "scene/scene.h"
#include "shared/material.h"

namespace angara::engine {

struct GraphProgram;

/// The scene's materials are numbered as in its list, and the default material comes last.
inline std::uint32_t material_index(const Scene& scene, const MeshPart& part) {
    return part.material.value_or(static_cast<std::uint32_t>(scene.materials.size()));
}

inline const Material& material_at(const Scene& scene, std::uint32_t index) {
    return index < scene.materials.size() ? scene.materials[index] : scene.default_material;
}

/// Whether it only bounds a medium.
bool has_no_surface(const Material& material);

/// Whether any light may pass through it without turning diffuse.
bool transmits(const Material& material);

/// Whether paths enter and leave a shell's solid through a part of this material.
inline bool bounds_shell(const Material& material) { return material.interior || transmits(material); }

/// Whether a path may go on beyond its surface in any way.
bool is_passable(const Material& material);

/// Whether most of the light that it does not reflect may pass through it.
bool is_clear(const Material& material);

/// Whether any graph of its tells the kinds of ray apart.
bool reads_ray_kind(const Material& material);

/// Whether traversal must ask it about each hit.
bool is_filtered(const Material& material);

/// The graph on a material's emission, and its program. Both are null without one.
struct EmissionGraph {
    std::shared_ptr<const InputMap> source;
    std::shared_ptr<const GraphProgram> program;

    bool operator==(const EmissionGraph& other) const { return source == other.source; }
};

struct CompiledMaterial {
    /// Of its gpu::MaterialRecord; NO_INDEX for a material that no object uses.
    std::uint32_t offset = NO_INDEX;
    std::uint32_t solid = NO_SOLID;
    /// Whether its triangles are lights.
    bool emits = false;
    InputSource emission;
    EmissionGraph emission_graph;
};

struct CompiledMaterials {
    Arena arena;
    gpu::MaterialLayout layout{};
    /// By material_index.
    std::vector<CompiledMaterial> materials;
    std::vector<Shell> shells;
    /// For the parts through which paths enter a shell that another material fills: the offset of a record like that of
    /// their own material, but with the shell's solid.
    std::map<ObjectPart, std::uint32_t> shell_records;
    /// For some solids, the kinds of ray that their material's opacity always lets pass.
    std::map<std::uint32_t, std::uint32_t> passing_rays;
    GraphNeeds graphs;
    bool needs_full_shading = false;
    bool has_holdout = false, has_catcher = false, shadows_bumps = false;
    /// The named attributes that graphs read, sorted. A graph knows one by its place in this list.
    std::vector<std::string> attribute_names;
};

/// Leaves the fog's box for the caller to fill in. `sky` is the program of the sky's graph, if that is to be stored
/// too.
CompiledMaterials compile_materials(const Scene& scene, const std::vector<Placement>& objects,
                                    std::vector<Shell> shells, const LightGroups& groups, TextureTable& textures,
                                    const GraphProgram* sky = nullptr);

/// Rewrites the records of the scene's material of this index, which was `before` when they were written. Returns
/// false, and changes nothing, unless only its numbers changed, in a way that nothing else in a compiled scene depends
/// on.
bool update_material(const Scene& scene, std::uint32_t index, const Material& before, const LightGroups& groups,
                     CompiledMaterials& compiled);

} // namespace angara::engine
