#include "import/scene_file/decals.h"

#include "import/scene_file/at_place.h"
#include "import/scene_file/inputs.h"
#include "import/scene_file/values.h"
#include "import/scene_file/vocabulary.h"
#include "scene/access.h"
#include "scene/conversions.h"
#include "scene/decal.h"

namespace angara::engine::scene_file {
namespace {

Decal read_values(const Json& json, std::shared_ptr<const Bitmap> image) {
    Decal decal{detail::Access::wrap<angara::Bitmap>(std::move(image)), to_public(json["position"].vector<dvec3>()),
                to_public(json["look_at"].vector<dvec3>()), read_positive_real(json["width"])};
    if (json["height"]) decal.height = read_positive_real(json["height"]);
    decal.up = to_public(json["up"].vector<dvec3>(to_engine(decal.up)));
    if (json["rotation"]) decal.rotation = json["rotation"].real();
    if (json["depth"]) decal.depth = read_positive_real(json["depth"]);
    decal.opacity = read_within(json["opacity"], 0, 1, decal.opacity);
    if (json["roughness"]) decal.roughness = read_within(json["roughness"], 0, 1, 0);
    decal.metallic = read_within(json["metallic"], 0, 1, decal.metallic);
    decal.space = choose<MapSpace>(json["space"], "space", decal.space);
    return decal;
}

void read_decal(const Json& json, std::uint32_t node, BitmapLoader& bitmaps, const Images& images, Scene& scene) {
    if (json["matrix"] && json["space"]) json["space"].refuse("cannot be combined with \"matrix\"");
    const auto image = read_bitmap(json["image"], bitmaps, images);
    const Decal decal = read_values(json, image);
    const std::optional<dmat4> to_object = json["matrix"] ? std::optional{read_matrix(json["matrix"])} : std::nullopt;
    // The loader has warned of a missing file.
    if (image) at_place(json, [&] { add_decal(scene, node, decal, to_object); });
}

Written describe_point(const Point& point) { return {point.x, point.y, point.z}; }

} // namespace

void read_decals(const Json& list, SourceFile& source, const Images& images, Scene& scene) {
    const NodeAddresses paths{scene};
    BitmapLoader bitmaps{source};
    for (const Json& json : list.elements()) {
        check_keys(json, "decal");
        const std::string name = json["object"].text();
        read_decal(json, at_place(json["object"], [&] { return find_node(scene, paths, name); }), bitmaps, images,
                   scene);
    }
    bitmaps.finish(scene);
}

void read_decals_of_nodes(const Json& nodes, SourceFile& source, Scene& scene) {
    const Images none{Scene{}};
    BitmapLoader bitmaps{source};
    for (std::uint32_t node = 0; node < nodes.size(); ++node) {
        for (const Json& json : nodes.element(node)["decals"].elements()) {
            check_keys(json, "decal");
            if (json["object"]) json["object"].refuse("a node's decal is on that node");
            read_decal(json, node, bitmaps, none, scene);
        }
    }
    bitmaps.finish(scene);
}

Written describe(const PlacedDecal& placed, const BitmapNamer& name_image) {
    const Decal& decal = placed.decal;
    Written json{{"image", name_image(*placed.image())},
                 {"position", describe_point(decal.position)},
                 {"look_at", describe_point(decal.look_at)},
                 {"up", describe_point(decal.up)},
                 {"width", decal.width}};
    if (decal.height) json["height"] = *decal.height;
    if (decal.rotation != 0) json["rotation"] = decal.rotation;
    if (decal.depth) json["depth"] = *decal.depth;
    if (decal.opacity != 1) json["opacity"] = describe(decal.opacity);
    if (decal.roughness) json["roughness"] = describe(*decal.roughness);
    if (decal.metallic != 0) json["metallic"] = describe(decal.metallic);
    if (placed.to_object == dmat4{1}) {
        json["space"] = name_of(MapSpace::object, "space");
    } else {
        json["matrix"] = describe(placed.to_object);
    }
    return json;
}

} // namespace angara::engine::scene_file
