#include "controller/decal/print_graph.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "controller/materials.h"
#include "scene/graph_checks.h"
#include "scene/vertex_attributes.h"

namespace angara::engine {
namespace {

/// The least cosine between a surface and the rays. A side that they only graze would show the image as streaks.
constexpr float least_facing = 0.05f;

// The names of the PrintAttributes.
constexpr const char *covered_color = "decal: color", *rest_position = "decal: position",
                     *rest_normal = "decal: normal";

template <typename Vector>
AttributeValues attribute_of(const std::vector<Vector>& vectors) {
    const auto [width, numbers] = vertex_values(vectors);
    AttributeValues attribute{static_cast<int>(width), {numbers.begin(), numbers.end()}};
    // A vertex that is not finite has no triangle that is rendered.
    std::ranges::replace_if(
        attribute.values, [](float value) { return !std::isfinite(value); }, 0.0f);
    return attribute;
}

/// They need not have unit length.
std::vector<vec3> normals_of(const Geometry& geometry) {
    if (!geometry.normals.empty()) return geometry.normals;
    std::vector<vec3> normals(geometry.positions.size(), vec3{0});
    for (const uvec3& triangle : geometry.triangles) {
        const auto corner = [&](int i) { return geometry.positions[triangle[i]]; };
        const vec3 area = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
        for (int i = 0; i < 3 && glm::length(area) > 0; ++i) normals[triangle[i]] += glm::normalize(area);
    }
    return normals;
}

/// The inputs that a print may change. Layers above the base, such as a coat, lie over it too.
constexpr std::array printed_inputs{Input::base_color, Input::specular_color, Input::metallic,
                                    Input::roughness,  Input::transmission,   Input::subsurface};

/// The input's value under a print, but for the base colour. Nothing where the surface keeps its own.
std::optional<float> printed_value(const Material& material, const Decal& decal, Input input) {
    if (input == Input::roughness) return decal.roughness;
    if (input == Input::metallic) return decal.metallic;
    if (input != Input::specular_color) return 0.0f;
    // With an index of 0, it is the reflectance itself, and may be a metal's.
    const InputSource ior = material.source(Input::ior);
    return !ior.graph && !ior.texture && ior.factor.x == 0 ? std::optional{0.04f} : std::nullopt;
}

/// What feeds one input of a material, and then what is laid over it.
class PrintGraph {
public:
    PrintGraph(const Material& material, Input input, PrintAttributes attributes)
        : material_(material), input_(input), deforms_(attributes.rest) {
        const InputSource source = material.source(input);
        top_ = source.graph ? add_graph(*source.graph) : graph_.add_source(source);
        if (input == Input::base_color && attributes.colors)
            top_ = graph_.add(MapOp::multiply, {top_, add_attribute(covered_color)});
    }

    void cover(const Print& print) {
        const std::optional<float> value = printed_value(material_, print.decal, input_);
        if (!value) return;
        const int position = deforms_ ? add_attribute(rest_position) : graph_.add(MapOp::position);
        const int point = graph_.add(MapOp::matrix_multiply, {position});
        graph_.nodes[point].matrix = print.to_image;
        const int own =
            input_ == Input::base_color ? add_texel(print.image, TexelPart::rgb, point) : add_number(*value);
        top_ = graph_.add(MapOp::lerp, {top_, own, add_coverage(print, point)});
    }

    std::shared_ptr<const InputMap> finish() && {
        graph_.output = top_;
        return std::make_shared<const InputMap>(std::move(graph_));
    }

private:
    int add_graph(const InputMap& own) {
        const InputInfo& info = material_inputs.at(static_cast<std::size_t>(input_));
        check_graph(own, GraphRole::input, fmt::format("material \"{}\", input {}", material_.name, info.name));
        graph_ = own;
        return add_converted_output(graph_, info.kind);
    }

    int add_number(float value) { return graph_.add_constant(vec3{value}); }

    int add_texel(const Texture& texture, TexelPart part, int uv) {
        const int node = graph_.add(MapOp::texture, {uv});
        graph_.nodes[node].texture = texture;
        graph_.nodes[node].part = part;
        return node;
    }

    int add_attribute(const char* name) {
        const int node = graph_.add(MapOp::attribute);
        graph_.nodes[node].attribute = name;
        return node;
    }

    int add_with_option(MapOp op, const char* option, const char* choice) {
        const int node = graph_.add(op);
        graph_.nodes[node].options[option] = choice;
        return node;
    }

    int add_select(int unless, int where, int value, int is_above) {
        return graph_.add(MapOp::select, {unless, where, value, is_above});
    }

    /// The cosine between the surface and the way to the projector. The back of a sheet faces away, whichever side its
    /// triangles call the front; but through glass one sees a print from behind.
    int add_facing(const Print& print) {
        if (transmits(material_) && !material_.interior) return add_number(1);
        const int normal = deforms_ ? graph_.add(MapOp::normalize, {add_attribute(rest_normal)})
                                    : add_with_option(MapOp::normal, "space", "object");
        const int front = graph_.add(MapOp::dot, {normal, graph_.add_constant(print.towards_projector)});
        if (material_.interior) return front;
        const int back = graph_.add(MapOp::multiply, {front, add_number(-1)});
        const int is_back = add_with_option(MapOp::geometry, "output", "backfacing");
        return graph_.add(MapOp::select, {front, back, is_back});
    }

    /// `point` holds the image's UVs, and the depth.
    int add_coverage(const Print& print, int point) {
        const int zero = add_number(0), one = add_number(1);
        const int limits = add_texel(print.limits, TexelPart::rgb, point);
        // For each of the three components, and then how many of them.
        const int is_within = add_select(add_select(zero, one, point, zero), zero, point, limits);
        const int within = graph_.add(MapOp::dot, {is_within, one});

        const int alpha = add_texel(print.image, TexelPart::a, point);
        const int opacity = graph_.add(MapOp::multiply, {alpha, add_number(print.decal.opacity)});
        const int reached = add_select(zero, opacity, within, add_number(2.5f));
        const int facing = add_facing(print);
        return add_select(zero, reached, facing, add_number(least_facing));
    }

    const Material& material_;
    Input input_;
    bool deforms_;
    InputMap graph_;
    /// The node that shows all that has been added.
    int top_ = 0;
};

/// Whether any print changes the input.
bool is_printed(const Material& material, const Prints& prints, Input input) {
    const InputSource source = material.source(input);
    return input == Input::base_color || std::ranges::any_of(prints, [&](const auto& print) {
               const std::optional<float> value = printed_value(material, print->decal, input);
               return value && (source.graph || source.texture || *value != source.factor.x);
           });
}

} // namespace

PrintAttributes attributes_for(const Geometry& geometry, const Geometry& at_rest) {
    return {!geometry.colors.empty(), &geometry != &at_rest};
}

Geometry with_print_attributes(const Geometry& geometry, const Geometry& at_rest) {
    const PrintAttributes wanted = attributes_for(geometry, at_rest);
    Geometry printed = geometry;
    if (wanted.colors) printed.attributes[covered_color] = attribute_of(geometry.colors);
    for (vec4& color : printed.colors) color = {1, 1, 1, color.a};
    if (wanted.rest) {
        printed.attributes[rest_position] = attribute_of(at_rest.positions);
        printed.attributes[rest_normal] = attribute_of(normals_of(at_rest));
    }
    return printed;
}

Material with_prints(const Material& material, const Prints& prints, PrintAttributes attributes) {
    Material printed = material;
    // The inputs hold all that a graph of surfaces has given, and will no longer follow from it.
    printed.surface = nullptr;
    for (const Input input : printed_inputs) {
        if (!is_printed(material, prints, input)) continue;
        PrintGraph graph{material, input, attributes};
        for (const auto& print : prints) graph.cover(*print);
        printed.inputs[input] = {.graph = std::move(graph).finish()};
    }
    return printed;
}

} // namespace angara::engine
