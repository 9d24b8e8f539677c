#include "import/dae/looks.h"

#include <algorithm>
#include <sstream>

#include "base/isolated.h"
#include "import/assimp/looks_wire.h"
#include "import/classic_material.h"

namespace angara::engine::dae {
namespace {

using assimp::Slot;

/// A file with nothing but the materials and a node for each lamp. Assimp then names both by their IDs.
std::string excerpt_for_assimp(const Element& root) {
    pugi::xml_document excerpt;
    Element top = excerpt.append_child("COLLADA");
    top.append_attribute("version") = root.attribute("version").as_string("1.4.1");
    for (const char* tag : {"library_images", "library_effects", "library_materials", "library_lights"}) {
        for (const Element& library : root.children(tag)) top.append_copy(library);
    }
    for (const Element& library : top.children("library_materials")) {
        for (Element material : library.children("material")) material.remove_attribute("name");
    }
    Element scene = top.append_child("library_visual_scenes").append_child("visual_scene");
    scene.append_attribute("id") = "excerpt";
    for (const Element& library : root.children("library_lights")) {
        for (const Element& light : library.children("light")) {
            Element node = scene.append_child("node");
            node.append_attribute("id") = light.attribute("id").value();
            node.append_child("instance_light").append_attribute("url") =
                fmt::format("#{}", attribute_of(light, "id")).c_str();
        }
    }
    top.append_child("scene").append_child("instance_visual_scene").append_attribute("url") = "#excerpt";
    // Assimp stops at white space around an element's text.
    std::ostringstream text;
    excerpt.save(text, "", pugi::format_raw);
    return std::move(text).str();
}

Element find_below(const Element& top, std::string_view tag) {
    return top.find_node([&](const Element& element) { return tag_of(element) == tag; });
}

/// A texture names a UV set by a symbol, which the binding ties to a `set`.
std::size_t uv_set_of(const Element& effect, Slot slot, const Element& binding, const FileMesh::Part& part) {
    constexpr std::array<std::string_view, 5> tags{"diffuse", "specular", "emission", "transparent", "bump"};
    const Element texture = find_below(effect, tags.at(static_cast<std::size_t>(slot))).child("texture");
    const Element bound =
        binding.find_child_by_attribute("bind_vertex_input", "semantic", texture.attribute("texcoord").value());
    const auto found = std::ranges::find(part.uv_sets, bound.attribute("input_set").as_uint());
    return bound && found != part.uv_sets.end() ? found - part.uv_sets.begin() : 0;
}

/// Exporters from before the modes write 0 for what is opaque, where the specification has 1.
bool runs_transparency_backwards(const Document& document) {
    bool has_zero = false;
    for (const Element& library : document.root().children("library_effects")) {
        for (const Element& effect : library.children("effect")) {
            if (!attribute_of(find_below(effect, "transparent"), "opaque").empty()) return false;
            const double amount = document.real(find_below(effect, "transparency").child("float"), -1);
            if (amount == 1) return false;
            has_zero = has_zero || amount == 0;
        }
    }
    return has_zero;
}

void note_transparency(const SourceFile& source) {
    source.note_correction(1, "a DAE material now has the transparency that its mode gives");
}

} // namespace

Looks::Looks(const Document& document, std::vector<Material>& materials)
    : document_(document), materials_(materials), bitmaps_(document.source()),
      runs_backwards_(runs_transparency_backwards(document)) {
    // Scene files address materials by these names, so this rule must not change.
    for (const Element& library : document.root().children("library_materials")) {
        std::map<std::string, int> uses;
        for (const Element& material : library.children("material")) {
            const std::string name = name_of(material);
            const int earlier = uses[name]++;
            names_[material] = earlier == 0 ? name : fmt::format("{} {}", name, earlier);
        }
    }
}

const assimp::Looks& Looks::found() {
    if (found_) return *found_;
    const std::string excerpt = excerpt_for_assimp(document_.root());
    constexpr std::uint64_t mebibyte = 1 << 20, gibibyte = 1 << 30;
    const Allowance allowance{gibibyte + 256 * excerpt.size(), 5 + 4 * excerpt.size() / mebibyte};
    found_ = ReaderPool{}.run<assimp::Looks>({"assimp", {}, allowance}, excerpt);
    for (const assimp::MaterialRecord& record : found_->materials) records_[record.id] = &record;
    return *found_;
}

/// COLLADA 1.5, "Determining Transparency (Opacity)".
InputSource Looks::read_opacity(const Element& effect, const std::optional<Texture>& map) {
    const Element given = find_below(effect, "transparent");
    const std::string_view mode = attribute_of(given, "opaque");
    const bool uses_alpha = !mode.starts_with("RGB"), is_inverted = mode.ends_with("ZERO");
    auto amount =
        static_cast<float>(document_.real(find_below(effect, "transparency").child("float"), runs_backwards_ ? 0 : 1));
    if (runs_backwards_) amount = 1 - amount;
    // Nobody means a model to be invisible.
    if (mode.empty() && amount == 0) amount = 1;

    if (InputSource mask{vec3{mode.empty() ? amount : 1}, map, TexelPart::r}; has_bitmap(mask)) {
        if (!mode.empty()) {
            masks_.push_back({static_cast<std::uint32_t>(materials_.size()), uses_alpha ? TexelPart::a : TexelPart::g,
                              is_inverted ? -amount : amount, is_inverted ? 1.0f : 0.0f});
        }
        return mask;
    }
    if (given.child("texture")) return {};
    std::vector<double> color = document_.reals(given.child("color"));
    color.resize(4, 1);
    const float level =
        amount * (uses_alpha ? static_cast<float>(color[3]) : luminance({color[0], color[1], color[2]}));
    const float opacity = std::clamp(is_inverted ? 1 - level : level, 0.0f, 1.0f);
    // The weights of the luminance need not add up to exactly 1.
    return {vec3{opacity > 0.9999f || (mode.empty() && opacity == 0) ? 1 : opacity}};
}

Material Looks::build(const Element& material, const assimp::MaterialRecord& record, const Element& binding,
                      const FileMesh::Part& part) {
    const Element effect = document_.find("effect", attribute_of(material.child("instance_effect"), "url"));
    const Element common = effect.child("profile_COMMON");
    if (!common) document_.source().ignore("shaders in GLSL and Cg");
    std::map<Slot, std::optional<Texture>> maps;
    for (const assimp::MapRecord& map : record.maps) {
        Texture& texture = maps[map.slot].emplace(map.texture);
        texture.bitmap =
            map.image ? bitmaps_.from_bytes(map.name, found().images.at(*map.image)) : bitmaps_.from_file(map.name);
        const std::size_t uv_set = uv_set_of(effect, map.slot, binding, part);
        if (uv_set > 1) document_.source().ignore("UV sets beyond the second");
        if (part.uv_sets.size() > 1) document_.source().note_correction(1, "a DAE texture now lies on its own UV set");
        texture.uv_set = uv_set == 1 ? 1 : 0;
    }

    const assimp::MaterialRecord::Values& values = record.values;
    ClassicMaterial classic{names_[material], {values.diffuse, maps[Slot::diffuse]}};
    // A map takes the colour's place.
    if (has_bitmap(classic.diffuse)) classic.diffuse.factor = vec3{1};
    if (values.has_highlight) classic.specular = {values.specular, maps[Slot::specular]};
    classic.emission = {values.emission, maps[Slot::emission]};
    const std::size_t earlier_masks = masks_.size();
    classic.opacity = read_opacity(common, maps[Slot::opacity]);
    const float amount = masks_.size() > earlier_masks ? masks_.back().factor : classic.opacity.factor.x;
    if (std::abs(amount - values.opacity) > 1e-3f) note_transparency(document_.source());
    classic.shininess = values.shininess;
    // `infer_texture_parts` finds out whether it holds heights or normals.
    classic.bump_map = maps[Slot::bump];
    Material built = to_material(classic);
    built.double_sided = values.double_sided;
    return built;
}

std::optional<std::uint32_t> Looks::material_for(const Element& instance, const FileMesh::Part& part) {
    const Element bindings = instance.child("bind_material").child("technique_common");
    Element binding = bindings.find_child([&](const Element& given) {
        document_.budget().reserve(1, 1);
        return attribute_of(given, "symbol") == part.symbol;
    });
    // Some exporters use the material's ID as the symbol and bind nothing, and some bind another symbol.
    Element material = binding ? Element{} : document_.find("material", part.symbol);
    if (!binding && !material) binding = bindings.child("instance_material");
    if (binding) material = document_.follow(binding, "target", "material");
    // Assimp gave what is not bound the file's first material.
    if (!binding && names_.size() > (material ? 1 : 0))
        document_.source().note_correction(1, "a DAE mesh no longer borrows another one's material");
    if (!material) return std::nullopt;

    const auto [place, is_new] = places_.try_emplace(material);
    if (!is_new) return place->second;
    found();
    if (const auto record = records_.find(attribute_of(material, "id")); record != records_.end()) {
        materials_.push_back(build(material, *record->second, binding, part));
        place->second = materials_.size() - 1;
    } else {
        document_.source().warn(fmt::format("material \"{:.200}\" has no effect in the file", name_of(material)));
    }
    return place->second;
}

std::optional<Light> Looks::lamp(const Element& light) {
    const std::vector<Light>& lights = found().lights;
    document_.budget().reserve(lights.size(), 1);
    const auto named = std::ranges::find(lights, attribute_of(light, "id"), &Light::name);
    if (named != lights.end()) return *named;
    document_.source().ignore("ambient and area lights");
    return std::nullopt;
}

void Looks::finish(Scene& scene) {
    bitmaps_.finish(scene);
    // Only now, since a mask that could not be decoded must leave the surface opaque.
    for (const Mask& mask : masks_) {
        InputSource& opacity = scene.materials[mask.material].inputs[Input::opacity];
        // Earlier releases guessed the channel.
        Material guessed = scene.materials[mask.material];
        infer_texture_parts(guessed);
        if (opacity.texture && guessed.source(Input::opacity).part != mask.part) note_transparency(document_.source());
        if (opacity.texture) opacity = {vec3{mask.factor}, opacity.texture, mask.part, vec3{mask.offset}};
    }
    for (Material& material : scene.materials) {
        infer_texture_parts(material);
        if (material.source(Input::normal).part == TexelPart::bump)
            document_.source().note_correction(1, "a DAE material's heights are no longer read as normals");
    }
}

} // namespace angara::engine::dae
