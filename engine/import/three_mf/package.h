// A 3MF file is a ZIP file of XML parts and textures.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include <pugixml.hpp>

#include "import/archive/zip.h"

namespace angara::engine::three_mf {

/// Parts are named as in "/3D/3dmodel.model", in any letter case, and percent-encoded or not.
class Package {
public:
    explicit Package(std::string bytes);

    /// The same for all names of one part.
    static std::string key_of(std::string_view part);

    bool contains(std::string_view part) const { return entries_.contains(key_of(part)); }
    std::string read(std::string_view part);
    /// The root element, which lives as long as the package.
    pugi::xml_node xml(std::string_view part);
    /// The part that holds the build.
    std::string root_model();

    /// Call this before making anything whose size the file chooses. Throws an input error once the total is out of all
    /// proportion to the file.
    void reserve(std::uint64_t bytes);

private:
    struct Document {
        std::string text;
        pugi::xml_document tree;
    };

    std::uint64_t size_, reserved_ = 0;
    ZipReader zip_;
    /// By `key_of`.
    std::map<std::string, std::string> entries_;
    std::map<std::string, Document> documents_;
};

// A file chooses the prefixes of its namespaces, and 3MF's names do not clash, so these leave prefixes out.

std::string_view name_of(const pugi::xml_node& element);
/// The first child of that name; null without one.
pugi::xml_node child_of(const pugi::xml_node& element, std::string_view name);
/// An attribute; nothing where it is absent or blank.
std::optional<std::string_view> text_of(const pugi::xml_node& element, std::string_view attribute);

/// An ID or an index. These throw an input error for any other text.
std::uint32_t parse_index(std::string_view word);
std::optional<std::uint32_t> index_of(const pugi::xml_node& element, std::string_view attribute);
/// These also refuse an attribute that is absent.
std::uint32_t required_index(const pugi::xml_node& element, std::string_view attribute);
double required_number(const pugi::xml_node& element, std::string_view attribute);

/// Of an attribute that is a list.
std::vector<std::string_view> words_of(const pugi::xml_node& element, std::string_view attribute);

} // namespace angara::engine::three_mf
