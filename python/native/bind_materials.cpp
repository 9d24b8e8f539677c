// Vectors, bitmaps, textures, input maps and materials.

#include "angara/fields.h"
#include "angara/input_map.h"
#include "functions.h"

namespace angara::python {
namespace {

void add_vectors() {
    add_tuple<Vec2>("Vector | float", "2 numbers", {member("x", &Vec2::x), member("y", &Vec2::y)}).spreads = true;
    add_tuple<Vec3>("Vector | float", "1 or 3 numbers",
                    {member("x", &Vec3::x), member("y", &Vec3::y), member("z", &Vec3::z)})
        .spreads = true;
    add_tuple<Vec4>("Vector", "4 numbers",
                    {member("x", &Vec4::x), member("y", &Vec4::y), member("z", &Vec4::z), member("w", &Vec4::w)});
    add_tuple<Point>("Vector", "3 numbers", {member("x", &Point::x), member("y", &Point::y), member("z", &Point::z)});
    add_tuple<Box>("tuple[Vector, Vector]", "the corners (low, high)",
                   {member("low", &Box::low), member("high", &Box::high)});
}

void add_material_records() {
    add_choices<TexelPart>({"rgb", "r", "g", "b", "a", "bump"});
    add_choices<Wrap>({"repeat", "clamp", "mirror"});
    add_choices<TextureFilter>({"linear", "nearest"});
    add_choices<InputKind>({"scalar", "color", "vector"});
    add_choices<MapSpace>({"object", "world"});

    add_record<Medium>("Medium", "What fills a solid, or fog.", table_rows(medium_fields));
    add_record<Texture>(
        "Texture", "A bitmap, and how it lies on a surface.",
        {required(member("bitmap", &Texture::bitmap, "An array or a path becomes one")),
         member("factor", &Texture::factor, "Multiplies the texel. A direction's texel is first decoded"),
         member("part", &Texture::part, "What the input takes; by default \"r\" for a number, and else \"rgb\""),
         member("srgb", &Texture::srgb, "Whether integers are sRGB-encoded; by default they are for a colour"),
         member("uv_scale", &Texture::uv_scale, "This and the next two apply in their order"),
         member("uv_rotation", &Texture::uv_rotation, "In degrees"), member("uv_offset", &Texture::uv_offset),
         member("wrap_u", &Texture::wrap_u), member("wrap_v", &Texture::wrap_v), member("filter", &Texture::filter),
         member("uv_set", &Texture::uv_set, "0 or 1"),
         member("uv_matrix", &Texture::uv_matrix, "Two rows that are applied to (u, v, 1) before `uv_scale`"),
         member("offset", &Texture::offset, "With it, the input is offset + factor * texel, and nothing is decoded"),
         member("decode_first", &Texture::decode_first, "Whether sRGB is decoded before filtering, as in glTF")});
    add_record<MapNode>(
        "MapNode", "A node of an input map. Kinds and operands have the names of a scene file.",
        {member("kind", &MapNode::kind, "Such as \"checker\", \"noise\" or \"lerp\"; `list_map_kinds` has all"),
         member("operands", &MapNode::operands, "Indices into the map's nodes"),
         member("name", &MapNode::name, "For messages"), member("value", &MapNode::value, "Of a \"constant\""),
         member("texture", &MapNode::texture, "Of a \"texture\""), member("uv_set", &MapNode::uv_set, "Of a \"uv\""),
         member("space", &MapNode::space, "Of a \"position\""),
         member("shuffle", &MapNode::shuffle, "Of a \"shuffle\": 0 to 2 are components of a, and 3 to 5 of b"),
         member("matrix", &MapNode::matrix, "Of a \"matrix_multiply\""),
         member("options", &MapNode::options, "The choices that its kind has; a switch is \"true\" or \"false\""),
         member("lists", &MapNode::lists, "Such as a ramp's stops"),
         member("attribute", &MapNode::attribute, "Of an \"attribute\": its name")});
    add_record<InputMap>("InputMap", "A graph for a material's input or surface, or for the sky. `node` writes one.",
                         {member("nodes", &InputMap::nodes, "In any order, without cycles"),
                          member("output", &InputMap::output, "An index into the nodes")});

    add_result<InputDescription>("InputDescription", "An input of a material.",
                                 {result("name", &InputDescription::name), result("kind", &InputDescription::kind),
                                  result("fallback", &InputDescription::fallback, "Its value where nothing feeds it")});
    add_result<MapOperandDescription>(
        "MapOperandDescription", "An operand of a kind of node.",
        {result("name", &MapOperandDescription::name), result("is_required", &MapOperandDescription::is_required),
         result("fallback", &MapOperandDescription::fallback), result("type", &MapOperandDescription::type)});
    add_result<MapOptionDescription>("MapOptionDescription", "A choice that a kind of node has.",
                                     {result("name", &MapOptionDescription::name),
                                      result("choices", &MapOptionDescription::choices),
                                      result("fallback", &MapOptionDescription::fallback)});
    add_result<MapKindDescription>(
        "MapKindDescription", "A kind of node of an input map.",
        {result("kind", &MapKindDescription::kind), result("operands", &MapKindDescription::operands),
         result("options", &MapKindDescription::options), result("lists", &MapKindDescription::lists)});
}

template <typename Sample>
Bitmap new_bitmap(int width, int height, int channels, std::span<const Sample> samples) {
    return {width, height, channels, samples};
}

Memory bitmap_samples(const Bitmap& bitmap) {
    return {std::visit([](auto samples) { return std::as_bytes(samples); }, bitmap.samples()),
            std::make_shared<Bitmap>(bitmap)};
}

Bitmap bitmap_of_tiles(const std::vector<int>& numbers, const std::vector<Bitmap>& bitmaps) {
    std::map<int, Bitmap> tiles;
    for (std::size_t i = 0; i < numbers.size(); ++i) tiles.emplace(numbers[i], bitmaps.at(i));
    return Bitmap::from_tiles(tiles);
}

std::map<std::string, Bitmap> bitmap_tiles(const Bitmap& bitmap) {
    std::map<std::string, Bitmap> tiles;
    for (const auto& [number, tile] : bitmap.tiles()) tiles.emplace(std::to_string(number), tile);
    return tiles;
}

void bind_bitmaps(Module& module) {
    module.handle<Bitmap>();
    module.quick("bitmap_of_uint8", new_bitmap<std::uint8_t>);
    module.quick("bitmap_of_uint16", new_bitmap<std::uint16_t>);
    module.quick("bitmap_of_float32", new_bitmap<float>);
    module.quick("bitmap_of_tiles", bitmap_of_tiles);
    module.quick("bitmap_tiles", bitmap_tiles);
    module.slow("bitmap_load", Bitmap::load);
    module.quick(
        "bitmap_shape", +[](const Bitmap& of) {
            return std::array{of.height(), of.width(), of.channels()};
        });
    module.quick("bitmap_name", &Bitmap::name);
    module.quick("bitmap_samples", bitmap_samples);
    module.quick("bitmap_equals", &Bitmap::operator==);
}

Memory evaluate_map(const InputMap& map, std::span<const Vec3> points) {
    const auto values = std::make_shared<const std::vector<Vec3>>(evaluate(map, points));
    return {std::as_bytes(std::span{*values}), values};
}

FieldInfo material_field(std::string_view name) { return find_field(Material::fields(), name); }

nb::object describe_material_fields() {
    nb::list rows;
    for (const FieldInfo& field : Material::fields()) rows.append(describe(described_field(field)));
    return rows;
}

} // namespace

void bind_materials(Module& module) {
    add_vectors();
    add_material_records();
    bind_bitmaps(module);

    // A setter changes a copy, and returns it.
    module.handle<Material>();
    module.quick(
        "material_new", +[] { return Material{}; });
    module.quick("material_set", static_cast<Material& (Material::*)(std::string_view, const Vec3&)>(&Material::set));
    module.quick("material_set_texture", &Material::set_texture);
    module.quick("material_set_input_map", &Material::set_input_map);
    module.quick("material_set_surface", &Material::set_surface);
    module.quick("material_surface", &Material::surface);
    module.quick("material_reset", &Material::reset);
    module.quick("material_set_factor", &Material::set_factor);
    module.quick("material_multiply", &Material::multiply);
    module.quick("material_set_interior", &Material::set_interior);
    module.quick("material_value", &Material::value);
    module.quick("material_texture", &Material::texture);
    module.quick("material_input_map", &Material::input_map);
    module.quick("material_factor", &Material::factor);
    module.quick("material_inputs", &Material::inputs);
    module.quick("material_interior", &Material::interior);
    module.quick(
        "material_field",
        +[](const Material& of, std::string_view name) { return write_field(material_field(name), of.field(name)); });
    module.quick(
        "material_set_field", +[](Material& of, std::string_view name, const Value& value) {
            return of.set_field(name, read_field(material_field(name), value));
        });
    module.quick("describe_material_fields", describe_material_fields);
    module.quick("list_material_inputs", list_material_inputs);
    module.quick("list_map_kinds", list_map_kinds);
    module.quick("evaluate_map", evaluate_map);
}

} // namespace angara::python
