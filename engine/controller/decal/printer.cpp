#include "controller/decal/printer.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "base/error.h"
#include "controller/decal/print_graph.h"
#include "controller/materials.h"
#include "scene/equality.h"
#include "scene/paths.h"
#include "scene/rig.h"

namespace angara::engine {
namespace {

/// Each takes 2 MiB on a device; and each on a part takes about 16 of the nodes that a graph may have.
constexpr std::size_t max_decals = 4096, max_prints_on_a_part = 64;

/// Copies of a model share their decals, which count once.
void check_count(const Scene& scene) {
    std::set<const PlacedDecal*> all;
    for (const Node& node : scene.nodes) {
        for (const auto& decal : node.decals) all.insert(decal.get());
    }
    if (all.size() > max_decals)
        fail(ErrorKind::input, "the scene has {} decals, and at most {} are allowed", all.size(), max_decals);
}

/// A mesh part, by its node and its place in the mesh.
struct PartOfNode {
    std::uint32_t node = 0, part = 0;
};

/// The mesh parts of a node and of those below it.
struct Targets {
    std::vector<PartOfNode> parts;
    std::vector<DecalTarget> placed;
};

/// It has the same nodes and parts, but for any that were added to the posed scene.
const Scene& at_rest(const Scene& scene, std::uint32_t node) {
    const Scene* rest = scene.rig ? scene.rig->at_rest.get() : nullptr;
    return rest != nullptr && node < rest->nodes.size() ? *rest : scene;
}

const std::shared_ptr<const Geometry>& geometry_at_rest(const Scene& scene, PartOfNode which) {
    const Scene& rest = at_rest(scene, which.node);
    return rest.meshes.at(rest.nodes[which.node].mesh.value()).parts.at(which.part).geometry;
}

/// As they stand at rest. The instances of a node share its materials, so all show the print that the first one gets.
Targets targets_below(const Scene& scene, const NodePaths& paths, std::uint32_t top) {
    Targets targets;
    std::vector<std::pair<std::uint32_t, dmat4>> waiting{{top, dmat4{1}}};
    while (!waiting.empty()) {
        const auto [index, to_top] = waiting.back();
        waiting.pop_back();
        for (const std::uint32_t child : paths.children(index))
            waiting.emplace_back(child, to_top * at_rest(scene, child).nodes[child].transform);
        const Node& node = scene.nodes[index];
        if (!node.mesh) continue;
        const std::vector<MeshPart>& parts = scene.meshes[*node.mesh].parts;
        for (std::uint32_t part = 0; part < parts.size(); ++part) {
            if (has_no_surface(material_at(scene, material_index(scene, parts[part])))) continue;
            targets.parts.push_back({index, part});
            targets.placed.push_back({geometry_at_rest(scene, {index, part}),
                                      node.instances.empty() ? to_top : to_top * node.instances.front()});
        }
    }
    return targets;
}

/// The value in `now`, else the one in `before`, else a new one.
template <typename Key, typename Value, typename Make>
Value& reused(std::map<Key, Value>& now, const std::map<Key, Value>& before, const Key& key, const Make& make) {
    if (const auto made = now.find(key); made != now.end()) return made->second;
    const auto old = before.find(key);
    return now.emplace(key, old != before.end() ? old->second : make()).first->second;
}

/// It begins with a material_index.
using MaterialKey = std::tuple<std::uint32_t, Prints, PrintAttributes>;
using GeometryPointer = std::shared_ptr<const Geometry>;

} // namespace

struct DecalPrinter::Made {
    std::map<std::shared_ptr<const Bitmap>, std::shared_ptr<const Bitmap>> images;
    std::map<std::pair<std::shared_ptr<const PlacedDecal>, std::vector<DecalTarget>>, Prints> projections;
    /// By the geometry, and that at rest.
    std::map<std::pair<GeometryPointer, GeometryPointer>, GeometryPointer> geometries;
    /// Without and with the prints.
    std::map<MaterialKey, std::pair<Material, Material>> materials;
};

class DecalPrinter::Run {
public:
    Run(const Scene& scene, const Made& before, Made& now, const Log& log)
        : scene_(scene), paths_(scene), before_(before), now_(now), log_(log) {}

    PrintedScene print() && {
        // Children first, so that a decal on a whole model lies over those of its parts.
        for (auto node = static_cast<std::uint32_t>(scene_.nodes.size()); node-- > 0;) {
            if (!scene_.nodes[node].decals.empty()) project_decals(node);
        }
        result_ = {scene_, indices(scene_.meshes.size()), indices(scene_.materials.size())};
        for (const auto& [node, prints] : prints_) result_.scene.nodes[node].mesh = printed_mesh(node, prints);
        // The default material comes last.
        result_.original_materials.push_back(scene_.materials.size());
        return std::move(result_);
    }

private:
    using PrintsOfParts = std::map<std::uint32_t, Prints>;

    static std::vector<std::uint32_t> indices(std::size_t count) {
        std::vector<std::uint32_t> all(count);
        std::iota(all.begin(), all.end(), 0);
        return all;
    }

    void project_decals(std::uint32_t node) {
        const Targets targets = targets_below(scene_, paths_, node);
        // As those of a hidden object are.
        if (targets.parts.empty()) return;
        for (const auto& decal : scene_.nodes[node].decals) {
            const auto& image =
                reused(now_.images, before_.images, decal->image(), [&] { return with_bled_colors(decal->image()); });
            const Prints& prints = reused(now_.projections, before_.projections, {decal, targets.placed}, [&] {
                Prints made = project_decal(*decal, image, targets.placed);
                if (std::ranges::all_of(made, std::logical_not{})) {
                    log_.warn("the decal \"{}\" misses \"{}\"; check its position, look_at, width and depth",
                              image->name, paths_[node]);
                }
                return made;
            });
            for (std::size_t i = 0; i < prints.size(); ++i) {
                if (prints[i]) add_print(targets.parts[i], prints[i]);
            }
        }
    }

    void add_print(PartOfNode part, std::shared_ptr<const Print> print) {
        Prints& prints = prints_[part.node][part.part];
        if (prints.size() == max_prints_on_a_part) {
            fail(ErrorKind::input, "more than {} decals land on one part of \"{}\"; join some of their images",
                 max_prints_on_a_part, paths_[part.node]);
        }
        prints.push_back(std::move(print));
    }

    /// Copies of a model with the same decals are instances still.
    std::uint32_t printed_mesh(std::uint32_t node, const PrintsOfParts& prints) {
        const std::uint32_t original = scene_.nodes[node].mesh.value();
        const auto [entry, is_new] = meshes_.try_emplace({original, prints}, result_.scene.meshes.size());
        if (!is_new) return entry->second;
        Mesh mesh = scene_.meshes[original];
        for (const auto& [index, own] : prints) {
            MeshPart& part = mesh.parts[index];
            const GeometryPointer& rest = geometry_at_rest(scene_, {node, index});
            const PrintAttributes attributes = attributes_for(*part.geometry, *rest);
            part.material = printed_material({material_index(scene_, part), own, attributes});
            if (attributes == PrintAttributes{}) continue;
            part.geometry = reused(now_.geometries, before_.geometries, {part.geometry, rest}, [&] {
                return std::make_shared<const Geometry>(with_print_attributes(*part.geometry, *rest));
            });
        }
        result_.scene.meshes.push_back(std::move(mesh));
        result_.original_meshes.push_back(original);
        return entry->second;
    }

    std::uint32_t printed_material(const MaterialKey& key) {
        const std::uint32_t original = std::get<0>(key);
        const Material& bare = material_at(scene_, original);
        const auto make = [&] { return std::pair{bare, with_prints(bare, std::get<1>(key), std::get<2>(key))}; };
        std::pair<Material, Material>& known = reused(now_.materials, before_.materials, key, make);
        if (known.first != bare) known = make();
        result_.scene.materials.push_back(known.second);
        result_.original_materials.push_back(original);
        return result_.scene.materials.size() - 1;
    }

    const Scene& scene_;
    const NodePaths paths_;
    const Made& before_;
    Made& now_;
    const Log& log_;
    /// By node.
    std::map<std::uint32_t, PrintsOfParts> prints_;
    std::map<std::pair<std::uint32_t, PrintsOfParts>, std::uint32_t> meshes_;
    PrintedScene result_;
};

DecalPrinter::DecalPrinter() : last_(std::make_unique<Made>()) {}
DecalPrinter::~DecalPrinter() = default;

PrintedScene DecalPrinter::print(const Scene& scene, const Log& log) {
    check_count(scene);
    auto now = std::make_unique<Made>();
    PrintedScene printed = Run{scene, *last_, *now, log}.print();
    last_ = std::move(now);
    return printed;
}

} // namespace angara::engine
