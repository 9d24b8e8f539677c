#include "import/scene_file/expansion.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.h"
#include "import/formats.h"
#include "import/scene_file/shape.h"
#include "scene/named_attributes.h"
#include "scene/rig.h"

namespace angara::engine::scene_file {
namespace {

constexpr std::uint64_t max_bytes = std::uint64_t{4} << 30;
constexpr std::size_t max_depth = 16;
/// Each distinct "import" reads the file again.
constexpr int max_readings = 16;

/// About what an object of a scene file takes with its own mesh and material, or a part of an edit.
constexpr std::uint64_t object_bytes = 1024;

std::uint64_t bytes_of(const Rig& rig) {
    std::uint64_t bytes = rig.placements.size() * 2 * sizeof(dmat4);
    for (const Animation& animation : rig.animations)
        bytes += sizeof animation + animation.name.size() + animation.channels.size() * sizeof(AnimationChannel);
    for (const auto& [node, deformer] : rig.deformers) {
        bytes += sizeof deformer + deformer.joints.size() * sizeof(Joint) +
                 (deformer.weights.size() + 2 * deformer.parts.size()) * sizeof(double);
    }
    return bytes;
}

/// The most that one more placement of a model takes. Geometry and bitmaps are shared.
std::uint64_t bytes_of(const Scene& model) {
    std::uint64_t bytes = model.rig ? bytes_of(*model.rig) : 0;
    for (const Node& node : model.nodes) {
        bytes += sizeof node + node.name.size() + node.category.size() + node.instances.size() * sizeof(dmat4);
        bytes += attribute_bytes(node.attributes);
        if (node.light) bytes += sizeof(Light) + model.lights[*node.light].name.size();
        if (node.camera) bytes += sizeof(Camera) + model.cameras[*node.camera].name.size();
    }
    for (const Mesh& mesh : model.meshes) {
        bytes += sizeof mesh + mesh.name.size();
        for (const MeshPart& part : mesh.parts) bytes += sizeof part + part.variants.size() * sizeof(VariantMaterial);
    }
    for (const Material& material : model.materials)
        bytes += sizeof material + material.name.size() + material.inputs.size() * sizeof(InputSource);
    return bytes;
}

struct Weight {
    /// What one more placement of a file takes.
    std::uint64_t bytes = 0;
    /// The levels of scene files in it, with its own.
    std::size_t depth = 1;
};

class Expansion {
public:
    explicit Expansion(Library& library) : library_(library) {}

    Weight weigh_scene_file(const SourceFile& file) {
        open_.push_back(file.identity());
        const Json root = library_.document(file);
        Tally tally{with_own_options(file, root)};
        if (root["include"]) add_file(tally, root["include"], {});
        add_objects(tally, root["objects"]);
        const Json edits = root["edits"];
        std::size_t count = edits["objects"].members().size();
        for (const char* list : {"new_objects", "new_materials", "new_meshes"}) count += edits[list].size();
        add(tally, edits, object_bytes * count);
        open_.pop_back();
        return tally.weight;
    }

private:
    /// Of one scene file.
    struct Tally {
        SourceFile source;
        Weight weight;
        std::set<std::string> shapes;
        std::map<std::string, Weight> files;
    };

    void add_objects(Tally& tally, const Json& objects) {
        for (std::size_t i = 0; i < objects.size(); ++i) {
            const Json object = objects.element(i);
            add(tally, object, object_bytes);
            if (const Json shape = object["shape"]; shape && tally.shapes.insert(shape.dump()).second)
                spend(shape, shape_bytes(shape));
            if (const Json model = object["model"]) add_file(tally, model, object["import"]);
            add_objects(tally, object["children"]);
        }
    }

    void add_file(Tally& tally, const Json& name, const Json& import) {
        const auto [file, is_new] = tally.files.try_emplace(name.dump() + import.dump());
        if (is_new) file->second = weigh(name, named_source(tally.source, name, import));
        check_depth(name, file->second.depth);
        tally.weight.depth = std::max(tally.weight.depth, file->second.depth + 1);
        add(tally, name, file->second.bytes);
    }

    Weight weigh(const Json& name, const SourceFile& file) {
        if (std::find(open_.begin(), open_.end(), file.identity()) != open_.end())
            name.refuse(fmt::format("\"{}\" leads back to this file", name.text()));
        const Library::Key key = Library::key_of(file);
        if (const auto known = weights_.find(key); known != weights_.end()) return known->second;
        if (++readings_[file.identity()] > max_readings) {
            name.refuse(fmt::format(
                "a file may be read with {} different \"import\" settings; scale the object instead", max_readings));
        }
        if (!is_scene_file(file.path())) return weights_[key] = {bytes_of(library_.scene(file).scene), 0};
        check_depth(name, 1);
        return weights_[key] = within(file.path().string(), [&] { return weigh_scene_file(file); });
    }

    void check_depth(const Json& name, std::size_t beneath) const {
        if (open_.size() + beneath > max_depth)
            name.refuse(fmt::format("scene files are nested more than {} deep", max_depth));
    }

    void add(Tally& tally, const Json& place, std::uint64_t bytes) {
        tally.weight.bytes += bytes;
        spend(place, bytes);
    }

    void spend(const Json& place, std::uint64_t bytes) {
        total_ += bytes;
        if (total_ <= max_bytes) return;
        place.refuse(fmt::format("the scene grows beyond {} of objects and shapes; use fewer, or coarser shapes",
                                 format_bytes(max_bytes)));
    }

    Library& library_;
    std::vector<std::filesystem::path> open_;
    std::map<Library::Key, Weight> weights_;
    std::map<std::filesystem::path, int> readings_;
    /// Of all files together, since the library keeps each one's scene.
    std::uint64_t total_ = 0;
};

} // namespace

void check_expansion(const SourceFile& file, Library& library) { Expansion{library}.weigh_scene_file(file); }

} // namespace angara::engine::scene_file
