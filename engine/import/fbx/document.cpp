#include "import/fbx/document.h"

#include <algorithm>
#include <charconv>
#include <unordered_map>

#include "import/text_encoding.h"

namespace angara::engine::fbx {
namespace {

/// A property's record holds its name, two types and its flags first.
constexpr std::size_t first_value = 4;

/// Binary files have "name\0\1Class", and text has "Class::name" with some characters escaped.
std::string object_name(std::string_view stored, bool is_binary) {
    if (const std::size_t end = stored.find(std::string_view{"\0\1", 2}); end != std::string_view::npos)
        return utf8_name(stored.substr(0, end));
    if (const std::size_t start = stored.find("::"); start != std::string_view::npos) stored.remove_prefix(start + 2);
    constexpr std::string_view quote = "&quot;";
    std::string name;
    while (!stored.empty()) {
        const bool is_quote = !is_binary && stored.starts_with(quote);
        name += is_quote ? '"' : stored[0];
        stored.remove_prefix(is_quote ? quote.size() : 1);
    }
    return utf8_name(name);
}

/// From "Blender (stable FBX IO) - 2.79 (sub 0) - 3.7.13". 0 for another program.
double find_blender_version(std::string_view creator) {
    if (!creator.starts_with("Blender")) return 0;
    double version = 1;
    std::from_chars(std::ranges::find_if(creator, [](char c) { return c >= '1' && c <= '9'; }), creator.end(), version);
    return version;
}

} // namespace

Properties::Properties(const Record& owner, const Properties* defaults) : defaults_(defaults) {
    for (const Record& property : owner["Properties70"].children) own_[property.text()] = &property;
}

const Record* Properties::find(std::string_view name) const {
    if (const auto found = own_.find(name); found != own_.end()) return found->second;
    return defaults_ != nullptr ? defaults_->find(name) : nullptr;
}

double Properties::real(std::string_view name, double fallback) const {
    const Record* property = find(name);
    return property != nullptr ? property->real(first_value, fallback) : fallback;
}

std::int64_t Properties::integer(std::string_view name, std::int64_t fallback) const {
    const Record* property = find(name);
    return property != nullptr ? property->integer(first_value, fallback) : fallback;
}

dvec3 Properties::vector(std::string_view name, const dvec3& fallback) const {
    const Record* property = find(name);
    if (property == nullptr || property->values.size() <= first_value) return fallback;
    const double x = property->real(first_value, fallback.x);
    return {x, property->real(first_value + 1, x), property->real(first_value + 2, x)};
}

std::string_view Properties::text(std::string_view name) const {
    const Record* property = find(name);
    return property != nullptr ? property->text(first_value) : std::string_view{};
}

std::vector<const Object*> Object::parts(std::string_view part_kind, std::string_view part_subtype) const {
    std::vector<const Object*> found;
    for (const auto& [object, property] : inputs) {
        if (property.empty() && object->kind() == part_kind &&
            (part_subtype.empty() || object->subtype() == part_subtype))
            found.push_back(object);
    }
    return found;
}

const Object* Object::input(std::string_view input_kind, std::string_view property) const {
    for (const Link& link : inputs) {
        if (link.property == property && link.object->kind() == input_kind) return link.object;
    }
    return nullptr;
}

Document::Document(std::string bytes)
    : bytes_(decode_text(std::move(bytes))), budget_(bytes_.size()), file_(read_records(bytes_)),
      settings_(file_.root["GlobalSettings"], nullptr), root_{file_.root} {
    for (const char* section : {"Objects", "Connections"}) {
        if (!file_.root[section]) fail(ErrorKind::input, "the file is cut short: it has no {}", section);
    }
    blender_version_ = find_blender_version(file_.root["FBXHeaderExtension"]["Creator"].text());
    read_templates();
    read_objects();
}

void Document::read_templates() {
    for (const Record& type : file_.root["Definitions"].children) {
        for (const Record& given : type.children) {
            if (given.name != "PropertyTemplate") continue;
            // As in "FbxCamera" or "KFbxLight".
            const std::size_t prefix = given.text().find("Fbx");
            const bool has_subtypes = type.text() == "NodeAttribute" && prefix != std::string_view::npos;
            templates_.try_emplace({type.text(), has_subtypes ? given.text().substr(prefix + 3) : ""}, given, nullptr);
        }
    }
}

void Document::read_objects() {
    std::unordered_map<std::int64_t, Object*> by_id{{0, &root_}};
    for (const Record& record : file_.root["Objects"].children) {
        const auto defaults = templates_.find({record.name, record.name == "NodeAttribute" ? record.text(2) : ""});
        objects_.push_back({record, object_name(record.text(1), file_.is_binary),
                            Properties{record, defaults != templates_.end() ? &defaults->second : nullptr}});
        by_id.try_emplace(record.integer(0, 0), &objects_.back());
    }
    for (const Record& connection : file_.root["Connections"].children) {
        const std::string_view type = connection.text();
        const auto input = by_id.find(connection.integer(1, 0)), owner = by_id.find(connection.integer(2, 0));
        if ((type != "OO" && type != "OP") || input == by_id.end() || owner == by_id.end()) continue;
        const std::string_view property = type == "OP" ? connection.text(3) : std::string_view{};
        owner->second->inputs.push_back({input->second, property});
        input->second->owners.push_back({owner->second, property});
    }
}

} // namespace angara::engine::fbx
