// Materials, lights, cameras, the sky, fog and the settings are written as in a scene file.
#include <algorithm>
#include <cctype>

#include "angara/fields.h"
#include "base/file.h"
#include "image/raw_bitmap.h"
#include "image/udim.h"
#include "import/archive/archive.h"
#include "import/archive/layout.h"
#include "import/archive/zip.h"
#include "import/scene_file/attributes.h"
#include "import/scene_file/decals.h"
#include "import/scene_file/fields.h"
#include "import/scene_file/vocabulary.h"
#include "scene/ies_profile.h"
#include "scene/volume.h"

namespace angara::engine {
namespace archive {
namespace {

using scene_file::describe;
using scene_file::Written;

/// A list of things that several others may share, each written once.
template <typename Item>
struct SharedList {
    std::map<const Item*, std::size_t> indices;
    Written list = Written::array();

    template <typename Describe>
    std::size_t index_of(const Item& item, const Describe& describe_item) {
        const auto [entry, is_new] = indices.try_emplace(&item, list.size());
        if (is_new) list.push_back(describe_item());
        return entry->second;
    }
};

template <typename Vector>
Written describe_doubles(const Vector& vector) {
    return std::vector<double>(&vector.x, &vector.x + Vector::length());
}

/// What is left of a bitmap's name as a file's: its last part, in letters that every system takes.
std::string file_stem(const std::string& name) {
    constexpr std::size_t longest = 64;
    std::string stem = std::filesystem::path{name}.stem().string().substr(0, longest);
    std::ranges::replace_if(
        stem, [](unsigned char letter) { return letter > 127 || (std::isalnum(letter) == 0 && letter != '-'); }, '_');
    return stem.empty() ? "image" : stem;
}

/// A size or a look that the source did not set is left out, since it follows from the camera and the sky.
Written describe_render(const ImportedScene& imported) {
    Written render = scene_file::describe_fields(setting_fields, imported.settings);
    if (!imported.has_size) render.erase("size");
    if (imported.exposure) render["exposure"] = describe(*imported.exposure);
    if (imported.tonemap) render["tonemap"] = *imported.tonemap;
    if (imported.background) render["background"] = describe(*imported.background);
    if (imported.shadow_ground) render["ground"] = "shadow";
    if (!imported.variant.empty()) render["variant"] = imported.variant;
    return render;
}

class Writer {
public:
    explicit Writer(bool compresses) : zip_(compresses) {}

    std::string write(const ImportedScene& imported) {
        const Scene& scene = imported.scene;
        Written root{{"version", format_version}, {"render", describe_render(imported)}};
        if (imported.backdrop != vec3{0}) root["backdrop"] = describe(imported.backdrop);
        if (scene.sky) root["sky"] = describe(*scene.sky, name_bitmap_, name_bitmap_);
        if (scene.fog) root["fog"] = describe(*scene.fog);
        if (imported.pose) root["pose"] = describe(*imported.pose);
        if (scene.view) root["view"] = *scene.view;
        if (!scene.variants.empty()) root["variants"] = scene.variants;
        if (imported.has_default_material) root["default_material"] = describe_material(scene.default_material);
        for (const Material& material : scene.materials) root["materials"].push_back(describe_material(material));
        for (const Light& light : scene.lights)
            root["lights"].push_back({{"name", light.name}, {"light", describe(light, name_profile_, name_bitmap_)}});
        for (const Camera& camera : scene.cameras) root["cameras"].push_back(describe_camera(camera));
        for (const Mesh& mesh : scene.meshes) root["meshes"].push_back(describe_mesh(mesh));
        for (const Node& node : scene.nodes) root["nodes"].push_back(describe_node(node));
        if (scene.rig) root["rig"] = describe_rig(*scene.rig);
        root["geometries"] = std::move(geometries_.list);

        zip_.add(arrays_entry, arrays_);
        try {
            zip_.add(scene_entry, root.dump());
        } catch (const Written::type_error&) {
            fail(ErrorKind::input, "a name in the scene is not UTF-8");
        }
        return zip_.finish();
    }

private:
    template <typename Value>
    Written add_array(const std::vector<Value>& values) {
        const std::size_t offset = arrays_.size();
        arrays_.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value));
        return {{"offset", offset}, {"count", values.size()}};
    }

    template <typename Vertices>
    Written describe_vertices(const Vertices& vertices) {
        Written json = Written::object();
        for_each_array(vertices, [&](const char* key, const auto& values) {
            if (!values.empty()) json[key] = add_array(values);
        });
        return json;
    }

    void add_attributes(const NamedAttributes& attributes, Written& owner) {
        for (const auto& [name, attribute] : attributes)
            owner["attributes"][name] = {{"width", attribute.width}, {"values", add_array(attribute.values)}};
    }

    Written describe_volume(const Volume& volume) {
        Written json{{"size", describe(volume.size)}};
        for (const auto& [name, grid] : volume.grids) {
            json["grids"][name] = {{"channels", grid.channels},
                                   {"matrix", describe(grid.transform)},
                                   {"background", describe(grid.background)},
                                   {"bricks", add_array(grid.bricks)},
                                   {"values", add_array(grid.values)}};
        }
        return json;
    }

    std::size_t add_geometry(const Geometry& geometry) {
        return geometries_.index_of(geometry, [&] {
            if (geometry.volume) return Written{{"volume", describe_volume(*geometry.volume)}};
            Written json = describe_vertices(geometry);
            add_attributes(geometry.attributes, json);
            if (!geometry.strand_sizes.empty()) json["basis"] = scene_file::name_of(geometry.basis, "curve_basis");
            return json;
        });
    }

    Written add_bitmap(const Bitmap& bitmap) {
        const std::size_t index = bitmaps_.index_of(bitmap, [&] {
            const bool has_tiles = !bitmap.tiles.empty();
            const std::string stem = file_stem(names_tiles(bitmap.name) ? tile_name(bitmap.name, "") : bitmap.name);
            std::string name =
                fmt::format("images/{}/{}{}.bitmap", bitmaps_.list.size(), stem, has_tiles ? "<UDIM>" : "");
            if (!has_tiles) zip_.add(name, encode_raw_bitmap(bitmap));
            for (const auto& [number, tile] : bitmap.tiles) zip_.add(tile_name(name, number), encode_raw_bitmap(*tile));
            return name;
        });
        return bitmaps_.list[index];
    }

    Written add_profile(const IesProfile& profile) {
        const std::size_t index = profiles_.index_of(profile, [&] {
            std::string name = fmt::format("images/profiles/{}/{}.ies", profiles_.list.size(), file_stem(profile.name));
            zip_.add(name, profile.text);
            return name;
        });
        return profiles_.list[index];
    }

    Written describe_material(const Material& material) {
        Written json = scene_file::describe_changes({}, material, name_bitmap_);
        // A plain value may not be a negative colour, nor give a scalar three components. A constant node may.
        for (const auto& [input, source] : material.inputs) {
            const InputInfo& info = material_inputs.at(static_cast<std::size_t>(input));
            const vec3& value = source.factor;
            const bool is_plain = info.kind == InputKind::scalar ? value == vec3{value.x} : max_component(-value) <= 0;
            if (!source.texture && !source.graph && !is_plain && !material.surface)
                json[std::string{info.name}] = {{"node", "constant"}, {"value", describe(value)}};
        }
        return {{"name", material.name}, {"material", std::move(json)}};
    }

    static Written describe_camera(const Camera& camera) {
        Written json{{"name", camera.name}, {"camera", describe(camera)}};
        if (camera.aspect) json["aspect"] = describe(*camera.aspect);
        return json;
    }

    Written describe_mesh(const Mesh& mesh) {
        Written parts = Written::array();
        for (const MeshPart& part : mesh.parts) {
            Written json{{"geometry", add_geometry(*part.geometry)}};
            if (part.material) json["material"] = *part.material;
            for (const VariantMaterial& choice : part.variants)
                json["variants"].push_back({{"variant", choice.variant}, {"material", choice.material}});
            parts.push_back(std::move(json));
        }
        return {{"name", mesh.name}, {"parts", std::move(parts)}};
    }

    Written describe_node(const Node& node) {
        Written json{{"name", node.name}, {"matrix", describe(node.transform)}};
        const glm::dvec4 last_row = glm::transpose(node.transform)[3];
        if (last_row != glm::dvec4{0, 0, 0, 1}) json["last_row"] = describe_doubles(last_row);
        if (node.parent) json["parent"] = *node.parent;
        if (node.mesh) json["mesh"] = *node.mesh;
        if (node.light) json["light"] = *node.light;
        if (node.camera) json["camera"] = *node.camera;
        if (!node.instances.empty()) json["instances"] = add_array(node.instances);
        if (node.moves) json["moves"] = true;
        if (node.hidden) json["hidden"] = true;
        if (node.switched_off) json["switched_off"] = true;
        if (const SkinSpace& space = node.skin_space; space != SkinSpace{})
            json["skin_space"] = {{"levels_up", space.levels_up}, {"matrix", describe(space.transform)}};
        if (!node.category.empty()) json["class"] = node.category;
        if (node.visibility != RayVisibility{}) json["visibility"] = describe(node.visibility);
        add_attributes(node.attributes, json);
        for (const auto& decal : node.decals) json["decals"].push_back(describe(*decal, name_bitmap_));
        return json;
    }

    Written describe_rig(const Rig& rig) {
        Written json = Written::object();
        for (const auto& [node, pose] : rig.placements) {
            json["placements"].push_back({{"node", node},
                                          {"translation", describe_doubles(pose.translation)},
                                          {"rotation", describe_doubles(pose.rotation)},
                                          {"scale", describe_doubles(pose.scale)}});
        }
        for (const Animation& animation : rig.animations) {
            Written channels = Written::array();
            for (const AnimationChannel& channel : animation.channels) channels.push_back(describe_channel(channel));
            json["animations"].push_back({{"name", animation.name}, {"channels", std::move(channels)}});
        }
        for (const auto& [node, deformer] : rig.deformers)
            json["deformers"].push_back(describe_deformer(node, deformer));
        json["tracks"] = std::move(tracks_.list);
        json["deformables"] = std::move(deformables_.list);
        return json;
    }

    Written describe_channel(const AnimationChannel& channel) {
        Written json{{"property", property_names.at(static_cast<std::size_t>(channel.what))},
                     {"target", channel.target},
                     {"track", add_track(*channel.track)}};
        if (channel.gain) json["gain"] = add_track(*channel.gain);
        if (drives_material(channel.what))
            json["input"] = material_inputs.at(static_cast<std::size_t>(channel.input)).name;
        return json;
    }

    std::size_t add_track(const Track& track) {
        return tracks_.index_of(track, [&]() -> Written {
            return {{"times", add_array(track.times)},
                    {"values", add_array(track.values)},
                    {"interpolation", interpolation_names.at(static_cast<std::size_t>(track.interpolation))}};
        });
    }

    Written describe_deformer(std::uint32_t node, const Deformer& deformer) {
        Written json{{"node", node}, {"weights", deformer.weights}};
        for (const auto& part : deformer.parts)
            json["parts"].push_back(deformables_.index_of(*part, [&] { return describe_deformable(*part); }));
        std::vector<dmat4> inverse_binds;
        for (const Joint& joint : deformer.joints) {
            json["joints"].push_back(joint.node);
            inverse_binds.push_back(joint.inverse_bind);
        }
        if (!inverse_binds.empty()) json["inverse_binds"] = add_array(inverse_binds);
        return json;
    }

    Written describe_deformable(const Deformable& part) {
        Written json{{"rest", add_geometry(*part.rest)}};
        for (const MorphTarget& target : part.targets) json["targets"].push_back(describe_vertices(target));
        for (const Influences& set : part.influences)
            json["influences"].push_back({{"joints", add_array(set.joints)}, {"weights", add_array(set.weights)}});
        return json;
    }

    ZipWriter zip_;
    std::string arrays_;
    SharedList<Geometry> geometries_;
    SharedList<Bitmap> bitmaps_;
    SharedList<IesProfile> profiles_;
    SharedList<Track> tracks_;
    SharedList<Deformable> deformables_;
    const scene_file::BitmapNamer name_bitmap_ = [this](const Bitmap& bitmap) { return add_bitmap(bitmap); };
    const scene_file::ProfileNamer name_profile_ = [this](const IesProfile& profile) { return add_profile(profile); };
};

} // namespace
} // namespace archive

std::string encode_archive(const ImportedScene& imported, bool compresses) {
    validate(imported.scene);
    return archive::Writer{compresses}.write(imported);
}

void check_archive_target(const std::filesystem::path& target) {
    if (!is_archive(target))
        fail(ErrorKind::input, "cannot save {}: an archive's name ends in .angara", target.string());
    check_writable(target);
}

void save_archive(const std::filesystem::path& target, const ImportedScene& imported) {
    check_archive_target(target);
    const std::string bytes = within(fmt::format("cannot save {}", target.string()), [&] {
        std::string encoded = encode_archive(imported);
        // A file that would not load must not replace one that does.
        decode_archive(encoded, {target, {.strict = true}});
        return encoded;
    });
    write_file_atomically(target, bytes);
}

} // namespace angara::engine
