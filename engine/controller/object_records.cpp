#include "controller/object_records.h"

#include <algorithm>

#include "controller/meshes.h"
#include "scene/curves.h"
#include "scene/named_attributes.h"
#include "scene/rig.h"

namespace angara::engine {
namespace {

/// As `vertex_value` in kernels/geometry/named_attributes.cl.
gpu::float4 object_value(const AttributeValues& attribute, const Placement& object) {
    const std::size_t width = attribute.width;
    const float* own = &attribute.values[is_uniform(attribute) ? 0 : width * object.instance.value()];
    if (width == 1) return pack(vec3{own[0]}, 1);
    return {own[0], own[1], width > 2 ? own[2] : 0, width > 3 ? own[3] : 1};
}

} // namespace

ObjectRecords::ObjectRecords(const Scene& scene, const Placements& placed, const KnownGeometry& known,
                             std::span<const std::string> names, Arena& arena)
    : scene_(scene), known_(known), names_(names), arena_(arena), random_(scene, *placed.paths) {
    holders_.reserve(scene.nodes.size());
    for (const Node& node : scene.nodes) {
        const auto index = static_cast<std::uint32_t>(holders_.size());
        holders_.push_back(!node.attributes.empty() ? index : node.parent ? holders_[*node.parent] : std::nullopt);
    }
}

gpu::ObjectInfo ObjectRecords::add(const Placement& object, bool is_rewound) {
    const auto [of_mesh, is_new] = meshes_.try_emplace({object.item, is_rewound});
    if (is_new) {
        const RestShape rest = rest_shape(object);
        of_mesh->second = {.generated_offset = pack(rest.generated.offset),
                           .generated_scale = pack(rest.generated.scale),
                           .vertex_attributes = add_parts(scene_.meshes[object.item], rest, is_rewound)};
    }
    gpu::ObjectInfo info = of_mesh->second;
    const AttributeValues* given = find_constant(object.node, "random");
    info.random = given != nullptr ? object_value(*given, object).x : random_(object.node, object.instance);
    info.constants = add_constants(object);
    return info;
}

ObjectRecords::RestShape ObjectRecords::rest_shape(const Placement& object) {
    const std::vector<MeshPart>& parts = scene_.meshes[object.item].parts;
    const Deformer* deformer =
        scene_.rig && scene_.rig->deformers.contains(object.node) ? &scene_.rig->deformers.at(object.node) : nullptr;
    RestShape rest;
    Bounds box;
    for (std::size_t p = 0; p < parts.size(); ++p) {
        const Geometry* geometry = parts[p].geometry.get();
        if (deformer == nullptr || deformer->parts.at(p)->rest.get() == geometry) {
            box.grow(known_.bounds(parts[p]));
        } else {
            geometry = deformer->parts[p]->rest.get();
            box.grow(finite_box(geometry->positions));
        }
        rest.parts.push_back(geometry);
    }
    rest.generated = GeneratedSpace{box};
    return rest;
}

/// Returns `ObjectInfo::vertex_attributes`.
std::uint32_t ObjectRecords::add_parts(const Mesh& mesh, const RestShape& rest, bool is_rewound) {
    std::vector<std::vector<gpu::VertexAttribute>> lists;
    bool any = false;
    for (std::size_t p = 0; p < mesh.parts.size(); ++p) {
        lists.push_back(add_vertex_attributes(*mesh.parts[p].geometry, *rest.parts[p], rest, is_rewound));
        any = any || std::ranges::any_of(lists.back(), &gpu::VertexAttribute::width);
    }
    if (!any) return NO_INDEX;
    std::vector<std::uint32_t> offsets(lists.size());
    std::ranges::transform(lists, offsets.begin(), [&](const auto& list) { return arena_.append(list); });
    return arena_.append(offsets);
}

std::vector<gpu::VertexAttribute> ObjectRecords::add_vertex_attributes(const Geometry& geometry,
                                                                       const Geometry& at_rest, const RestShape& rest,
                                                                       bool is_rewound) {
    const auto append = [&](const VertexValues& values) -> gpu::VertexAttribute {
        if (values.numbers.empty()) return {};
        const std::uint32_t offset = arena_.allocate<float>(values.numbers.size());
        std::ranges::copy(values.numbers, arena_.at<float>(offset));
        return {static_cast<std::uint32_t>(values.width), offset};
    };
    const auto append_named = [&](const std::string& name) {
        const gpu::VertexAttribute own = append(vertex_attribute(geometry, name));
        return own.width > 0 ? own : append({1, built_in_attribute(geometry, name).values});
    };
    std::vector<gpu::VertexAttribute> list(names_.size());
    for (std::size_t i = 0; i < names_.size(); ++i) {
        if (const auto known = values_.find({&geometry, i}); known != values_.end()) {
            list[i] = known->second;
        } else if (list[i] = append_named(names_[i]); list[i].width > 0) {
            values_.emplace(std::pair{&geometry, i}, list[i]);
        } else if (names_[i] == "generated" && &at_rest != &geometry) {
            list[i] = append({3, rest.generated.attribute_for(at_rest.positions).values});
        } else {
            continue;
        }
        const auto [indices, is_new] = triangles_.try_emplace({&geometry, is_rewound});
        if (is_new) {
            indices->second = arena_.allocate<uvec3>(geometry.triangles.size());
            std::ranges::transform(geometry.triangles, arena_.at<uvec3>(indices->second),
                                   [&](const uvec3& corners) { return wound(corners, is_rewound); });
        }
        list[i].triangles = indices->second;
    }
    return list;
}

/// The node's own attribute, or the nearest that it inherits; else null.
const AttributeValues* ObjectRecords::find_constant(std::uint32_t node, const std::string& name) const {
    for (std::optional<std::uint32_t> holder = holders_[node]; holder;) {
        const Node& above = scene_.nodes[*holder];
        const auto found = above.attributes.find(name);
        if (found != above.attributes.end() && (*holder == node || is_uniform(found->second))) return &found->second;
        holder = above.parent ? holders_[*above.parent] : std::nullopt;
    }
    return nullptr;
}

/// Returns `ObjectInfo::constants`.
std::uint32_t ObjectRecords::add_constants(const Placement& object) {
    const std::optional<std::uint32_t> holder = holders_[object.node];
    if (!holder) return NO_INDEX;
    const bool is_shared =
        *holder != object.node || std::ranges::all_of(scene_.nodes[*holder].attributes,
                                                      [](const auto& entry) { return is_uniform(entry.second); });
    if (const auto known = constants_.find(*holder); is_shared && known != constants_.end()) return known->second;

    std::vector<gpu::float4> values(names_.size());
    bool any = false;
    for (std::size_t i = 0; i < names_.size(); ++i) {
        const AttributeValues* attribute = find_constant(object.node, names_[i]);
        if (attribute != nullptr) values[i] = object_value(*attribute, object), any = true;
    }
    const std::uint32_t offset = any ? arena_.append(values) : NO_INDEX;
    if (is_shared) constants_.emplace(*holder, offset);
    return offset;
}

} // namespace angara::engine
