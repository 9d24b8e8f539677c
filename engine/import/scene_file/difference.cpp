#include "import/scene_file/difference.h"

#include <cstring>

#include "angara/fields.h"
#include "base/error.h"
#include "import/scene_file/addresses.h"
#include "import/scene_file/alignment.h"
#include "import/scene_file/attributes.h"
#include "import/scene_file/decals.h"
#include "import/scene_file/fields.h"
#include "import/scene_file/mesh_edits.h"
#include "import/scene_file/vocabulary.h"
#include "scene/decal.h"
#include "scene/equality.h"
#include "scene/own_light.h"
#include "scene/shapes.h"
#include "scene/volume.h"

namespace angara::engine::scene_file {
namespace {

/// By their bits, since a position may be NaN.
template <typename Value>
bool same(const std::vector<Value>& a, const std::vector<Value>& b) {
    return a.size() == b.size() && (a.empty() || std::memcmp(a.data(), b.data(), a.size() * sizeof(Value)) == 0);
}

bool same(const Bitmap& a, const Bitmap& b) {
    const auto same_tile = [](const auto& x, const auto& y) {
        return x.first == y.first && same(*x.second, *y.second);
    };
    return &a == &b || (a.width == b.width && a.channels == b.channels && a.type == b.type &&
                        same(a.samples, b.samples) && std::ranges::equal(a.tiles, b.tiles, same_tile));
}

template <typename Value>
Written or_null(const std::optional<Value>& value) {
    return value ? describe(*value) : Written{};
}

Written describe_render(const RenderSettings& settings, float exposure, std::string_view tonemap) {
    Written json = describe_fields(setting_fields, settings);
    json["exposure"] = describe(exposure);
    json["tonemap"] = tonemap;
    return json;
}

Written describe_node(const Node& node, const Scene& scene, const FileNamers& files) {
    return {{"matrix", describe(node.transform)},
            {"light", node.light ? describe(scene.lights[*node.light], files.profile, files.sky) : Written{}},
            {"camera", node.camera ? describe(scene.cameras[*node.camera]) : Written{}},
            {"class", node.category},
            {"moves", node.moves},
            {"hidden", node.hidden},
            {"visibility", describe(node.visibility)},
            {"attributes", describe_object_attributes(node.attributes)}};
}

class Difference {
public:
    Difference(const Scene& old, const Scene& scene, const FileNamers& files)
        : old_(old), scene_(scene), files_(files), images_(old), material_names_(Addresses::of_materials(scene)) {}

    void add_sky_and_fog(Written& edits, bool is_lit) const {
        const Images images{Scene{.sky = old_.sky}};
        const BitmapNamer name_texture = [&](const Bitmap& bitmap) { return find_texture(images, bitmap); };
        const auto sky = [&](const Scene& scene) {
            return scene.sky ? describe(*scene.sky, files_.sky, name_texture) : Written{};
        };
        // A scene that does not light itself would get the studio's.
        const Written wanted = is_lit ? sky(scene_) : Written{{"color", 0.0}};
        if (wanted != sky(old_)) edits["sky"] = wanted;
        if (or_null(scene_.fog) != or_null(old_.fog)) edits["fog"] = or_null(scene_.fog);
    }

    void add_objects(Written& edits) const {
        Written meshes = Written::object();
        const MeshNames names = describe_mesh_edits(old_, scene_, meshes);
        const NodeAddresses paths{old_};
        for (std::size_t i = 0; i < old_.nodes.size(); ++i) {
            const Node &old = old_.nodes[i], &node = scene_.nodes[i];
            if (node.instances != old.instances || (node.mesh && !names[*node.mesh]))
                refuse_edit(paths[i], "a new mesh or other instances");
            Written changes = node_changes(old, node);
            if (node.mesh != old.mesh) changes["mesh"] = node.mesh ? Written(names[*node.mesh].value()) : Written{};
            if (!keeps_decals(old, node)) changes["decals"] = nullptr;
            if (!changes.empty()) append(edits["objects"], paths[i], std::move(changes));
        }
        for (std::size_t i = old_.nodes.size(); i < scene_.nodes.size(); ++i)
            edits["new_objects"].push_back(new_object(scene_.nodes[i], paths, names));
        edits.update(meshes);
    }

    void add_decals(Written& edits) const {
        if (!has_decals(scene_)) return;
        const NodeAddresses paths{scene_};
        for (std::size_t i = 0; i < scene_.nodes.size(); ++i) {
            const Node& node = scene_.nodes[i];
            const bool is_kept = i < old_.nodes.size() && keeps_decals(old_.nodes[i], node);
            for (const auto& decal : std::span{node.decals}.subspan(is_kept ? old_.nodes[i].decals.size() : 0)) {
                Written json{{"object", paths[i]}};
                json.update(describe_decal(*decal));
                edits["decals"].push_back(std::move(json));
            }
        }
    }

    void add_materials(Written& edits) const {
        std::map<const Bitmap*, Written> named;
        const BitmapNamer name_texture = [&](const Bitmap& bitmap) {
            Written& name = named[&bitmap];
            if (name.is_null()) name = find_texture(images_, bitmap);
            return name;
        };
        const Addresses names = Addresses::of_materials(old_);
        const std::size_t count = old_.materials.size();
        for (std::size_t i = 0; i <= count; ++i) {
            Written changes = i < count
                                  ? describe_changes(old_.materials[i], scene_.materials[i], name_texture)
                                  : describe_changes(old_.default_material, scene_.default_material, name_texture);
            if (!changes.empty()) append(edits["materials"], names[i], std::move(changes));
        }
        for (std::size_t i = count; i < scene_.materials.size(); ++i) {
            const Material& material = scene_.materials[i];
            edits["new_materials"].push_back(
                {{"name", material.name}, {"material", describe_changes({}, material, name_texture)}});
        }
    }

private:
    using MeshNames = std::vector<std::optional<std::string>>;

    Written node_changes(const Node& old, const Node& node) const {
        const bool is_plain = !old.light && !old.camera && !node.light && !node.camera;
        if (is_plain && node.transform == old.transform && node.category == old.category && node.moves == old.moves &&
            node.hidden == old.hidden && node.visibility == old.visibility && node.attributes == old.attributes)
            return Written::object();
        Written changes = changed_members(describe_node(old, old_, files_), describe_node(node, scene_, files_));
        if (changes.contains("matrix") && glm::dmat3{node.transform} == glm::dmat3{old.transform}) {
            changes.erase("matrix");
            changes["position"] = {node.transform[3].x, node.transform[3].y, node.transform[3].z};
        }
        return changes;
    }

    Written new_object(const Node& node, const NodeAddresses& paths, const MeshNames& meshes) const {
        if (!node.instances.empty()) refuse_edit(node.name, "a new object with instances");
        Written json{{"name", node.name}};
        if (const std::size_t first = old_.nodes.size(); node.parent)
            json["parent"] = *node.parent < first ? Written(paths[*node.parent]) : Written(*node.parent - first);
        json.update(node_changes({}, node));
        if (!node.mesh) return json;
        if (const std::optional<std::string>& name = meshes[*node.mesh]) {
            json["mesh"] = *name;
            return json;
        }

        const std::vector<MeshPart>& parts = scene_.meshes[*node.mesh].parts;
        if (parts.size() != 1 || parts[0].geometry->positions.size() < 4 || !parts[0].variants.empty())
            refuse_edit(node.name, "this new mesh");
        const Geometry& geometry = *parts[0].geometry;
        const vec2 size = 2.0f * glm::abs(vec2{geometry.positions[0].x, geometry.positions[0].z});
        std::vector<float> opacities;
        for (const vec4& color : geometry.colors) {
            opacities.push_back(color.a);
            json["opacities"].push_back(describe(color.a));
        }
        if (!scene_file::same(geometry, opacities.empty() ? make_plane(size) : make_faded_plane(size, opacities)))
            refuse_edit(node.name, "this new mesh");
        json["plane"] = describe(size);
        json["material"] = name_material(parts[0], material_names_);
        return json;
    }

    Written describe_decal(const PlacedDecal& decal) const {
        return describe(decal, [&](const Bitmap& bitmap) { return find_texture(images_, bitmap); });
    }

    /// Whether the node's decals begin with those that it had.
    bool keeps_decals(const Node& old, const Node& node) const {
        const auto is_same = [&](const auto& a, const auto& b) { return describe_decal(*a) == describe_decal(*b); };
        return std::ranges::mismatch(old.decals, node.decals, is_same).in1 == old.decals.end();
    }

    /// The source was read anew, so its bitmaps are known by their texels.
    Written find_texture(const Images& images, const Bitmap& bitmap) const {
        for (std::size_t i = 0; i < images.bitmaps.size(); ++i) {
            if (same(*images.bitmaps[i], bitmap)) return {{"image", images.names[i]}};
        }
        return files_.texture(bitmap);
    }

    const Scene &old_, &scene_;
    const FileNamers& files_;
    Images images_;
    Addresses material_names_;
};

} // namespace

bool same(const Geometry& a, const Geometry& b) {
    return same(a.positions, b.positions) && same(a.triangles, b.triangles) && same(a.normals, b.normals) &&
           same(a.tangents, b.tangents) && same(a.uvs[0], b.uvs[0]) && same(a.uvs[1], b.uvs[1]) &&
           same(a.colors, b.colors) && a.attributes == b.attributes && same(a.radii, b.radii) &&
           a.strand_sizes == b.strand_sizes && a.basis == b.basis &&
           (a.volume && b.volume ? *a.volume == *b.volume : a.volume == b.volume);
}

bool same_geometry(const Mesh& a, const Mesh& b) {
    return std::ranges::equal(a.parts, b.parts,
                              [](const MeshPart& x, const MeshPart& y) { return same(*x.geometry, *y.geometry); });
}

bool same_variants(const MeshPart& a, const MeshPart& b) { return std::ranges::is_permutation(a.variants, b.variants); }

bool same_materials(const Mesh& a, const Mesh& b) {
    return std::ranges::equal(a.parts, b.parts, [](const MeshPart& x, const MeshPart& y) {
        return x.material == y.material && same_variants(x, y);
    });
}

std::optional<std::uint32_t> find_geometry(const Scene& scene, const Mesh& mesh) {
    const auto found = std::ranges::find_if(scene.meshes, [&](const Mesh& own) { return same_geometry(own, mesh); });
    if (found == scene.meshes.end()) return std::nullopt;
    return found - scene.meshes.begin();
}

void append(Written& object, const std::string& key, Written value) {
    if (object.is_null()) object = Written::object();
    object.get_ref<Written::object_t&>().emplace_back(key, std::move(value));
}

void refuse_edit(std::string_view name, std::string_view what) {
    fail(ErrorKind::input, "\"{}\": a scene file cannot hold {}; save it as .angara", name, what);
}

Written describe_edits(const ImportedScene& source, const EditedScene& edited, const FileNamers& files) {
    const Scene &old = source.scene, scene = aligned(old, edited);

    Written before = describe_render(source.settings, source.exposure.value_or(0), source.tonemap.value_or("neutral"));
    // Without a size, the camera would suggest one.
    if (!source.has_size) before.erase("size");
    Written render =
        changed_members(before, describe_render(edited.settings, edited.exposure, name_of(edited.tonemap, "tonemap")));
    if (edited.background != source.background)
        render["background"] = edited.background ? describe(*edited.background) : Written{};
    if (edited.shadow_ground != source.shadow_ground) render["ground"] = edited.shadow_ground ? "shadow" : "none";
    if (edited.variant != source.variant)
        render["variant"] = edited.variant.empty() ? Written{} : Written(edited.variant);
    if (scene.view != old.view) render["camera"] = scene.view ? Written(NodeAddresses{scene}[*scene.view]) : Written{};

    Written edits = Written::object();
    if (!render.empty()) edits["render"] = render;
    if (or_null(edited.pose) != or_null(source.pose)) edits["pose"] = or_null(edited.pose);
    const Difference difference{old, scene, files};
    difference.add_sky_and_fog(edits, lights_itself(edited.scene));
    difference.add_objects(edits);
    difference.add_materials(edits);
    difference.add_decals(edits);
    return edits;
}

} // namespace angara::engine::scene_file
