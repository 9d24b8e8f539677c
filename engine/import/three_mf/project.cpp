#include "import/three_mf/project.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "import/json.h"

namespace angara::engine::three_mf {
namespace {

using Colors = std::vector<std::optional<vec4>>;

/// From a child <metadata key="..." value="..."/>; empty without one.
std::string_view setting(const pugi::xml_node& element, const char* key) {
    return element.find_child_by_attribute("metadata", "key", key).attribute("value").value();
}

/// 0 stands for that of the owner.
std::uint32_t read_filament(const pugi::xml_node& element, std::uint32_t of_owner) {
    const std::string_view text = setting(element, "extruder");
    const std::uint32_t filament = text.empty() ? 0 : parse_index(text);
    return filament > 0 ? filament : of_owner;
}

SlicerVolume read_volume(const pugi::xml_node& element, std::uint32_t filament, SourceFile& source) {
    const std::string type =
        lower_case(std::string{text_of(element, "subtype").value_or(setting(element, "volume_type"))});
    const auto says = [&](std::string_view word) { return type.find(word) != std::string::npos; };
    if (says("negative")) source.ignore("the cuts that negative volumes make");
    const bool is_tool = says("negative") || says("modifier") || says("support") || setting(element, "modifier") == "1";
    return {!is_tool, read_filament(element, filament), index_of(element, "firstid").value_or(0),
            index_of(element, "lastid").value_or(~0U)};
}

SlicerObject read_object(const pugi::xml_node& element, SourceFile& source) {
    SlicerObject object{read_filament(element, 1)};
    for (const pugi::xml_node& part : element.children("part"))
        object.components.emplace(required_index(part, "id"), read_volume(part, object.filament, source));
    for (const pugi::xml_node& run : element.children("volume"))
        object.runs.push_back(read_volume(run, object.filament, source));
    std::ranges::stable_sort(object.runs, {}, &SlicerVolume::first);
    return object;
}

bool uses_several_filaments(const std::map<std::uint32_t, SlicerObject>& objects) {
    std::set<std::uint32_t> filaments;
    const auto add = [&](const SlicerVolume& volume) {
        if (volume.is_printed) filaments.insert(volume.filament);
    };
    for (const auto& [id, object] : objects) {
        if (object.components.empty() && object.runs.empty()) filaments.insert(object.filament);
        for (const auto& component : object.components) add(component.second);
        std::ranges::for_each(object.runs, add);
    }
    return filaments.size() > 1;
}

Colors read_bambu_colors(std::string_view text) {
    const nlohmann::json settings = parse_json(text);
    Colors colors;
    for (const Json& color : Json{settings}["filament_colour"].elements()) colors.push_back(parse_color(color.text()));
    return colors;
}

/// From lines such as "; filament_colour = #FF8000;#0000FF". An extruder's own colour wins.
Colors read_prusa_colors(std::string_view text) {
    Colors colors;
    for (const std::string_view key : {"; filament_colour =", "; extruder_colour ="}) {
        const std::size_t at = text.find(key);
        if (at == std::string_view::npos) continue;
        const std::string_view rest = text.substr(at + key.size());
        const std::vector<std::string_view> words = split(rest.substr(0, rest.find('\n')), ';');
        colors.resize(std::max(colors.size(), words.size()));
        for (std::size_t i = 0; i < words.size(); ++i) {
            if (const std::optional<vec4> color = parse_color(trimmed(words[i]))) colors[i] = color;
        }
    }
    return colors;
}

struct Slicer {
    std::string_view objects, settings;
    Colors (*read_colors)(std::string_view);
};

constexpr std::array slicers{
    Slicer{"/Metadata/model_settings.config", "/Metadata/project_settings.config", read_bambu_colors},
    Slicer{"/Metadata/Slic3r_PE_model.config", "/Metadata/Slic3r_PE.config", read_prusa_colors},
};

/// Of a file of settings. Whatever is larger is no such file.
constexpr std::size_t most_settings_bytes = 4 << 20;

} // namespace

Project::Project(Package& package, SourceFile& source) {
    for (const Slicer& slicer : slicers) {
        if (!package.contains(slicer.objects)) continue;
        try {
            for (const pugi::xml_node& object : package.xml(slicer.objects).children("object"))
                objects_.emplace(required_index(object, "id"), read_object(object, source));
            if (!colors_.empty() || !package.contains(slicer.settings) || !uses_several_filaments(objects_)) continue;
            colors_ = slicer.read_colors(package.read(slicer.settings).substr(0, most_settings_bytes));
        } catch (const Error& error) {
            // A file that is past the limit stays refused.
            package.reserve(0);
            source.warn(fmt::format("the slicer's settings cannot be read, so modifiers may show: {}", error.what()));
        }
    }
}

const SlicerObject* Project::find(std::uint32_t object) const {
    const auto found = objects_.find(object);
    return found != objects_.end() ? &found->second : nullptr;
}

std::optional<Palette::Look> Project::look_of(std::uint32_t filament) const {
    const std::optional<vec4> color = filament <= colors_.size() ? colors_.at(filament - 1) : std::nullopt;
    if (!color) return std::nullopt;
    return Palette::Look{fmt::format("filament {}", filament), *color};
}

} // namespace angara::engine::three_mf
