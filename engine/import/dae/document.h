// A COLLADA file's elements by their IDs, and the numbers in them.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include <pugixml.hpp>

#include "import/interchange/budget.h"
#include "import/source_file.h"

namespace angara::engine::dae {

using Element = pugi::xml_node;

inline std::string_view tag_of(const Element& element) { return element.name(); }
inline std::string_view attribute_of(const Element& element, const char* name) {
    return element.attribute(name).value();
}

/// Its name, or else its ID, in UTF-8.
std::string name_of(const Element& element);

/// Visits the elements below it in the file's order, without recursion.
void for_each_below(const Element& top, const std::function<void(const Element&)>& visit);

/// A `<source>`: rows of numbers, or of names.
struct Table {
    std::size_t width = 0, rows = 0;
    std::vector<double> numbers;
    std::vector<std::string_view> names;
};

class Document {
public:
    /// Throws an input error for a file that is not well-formed COLLADA.
    explicit Document(SourceFile& source);

    Element root() const { return tree_.document_element(); }
    SourceFile& source() const { return source_; }
    interchange::Budget& budget() const { return budget_; }

    /// The element with this tag, or with any where that is empty, that has the ID. Some exporters repeat IDs, so a
    /// child of `scope` comes first.
    Element find(std::string_view tag, std::string_view id, const Element& scope = {}) const;
    /// The same for an attribute that holds a URL. Warns if it leads nowhere.
    Element follow(const Element& from, const char* attribute, std::string_view tag) const;

    /// The element's text. Throws an input error for a word that is no number, or no index.
    std::vector<double> reals(const Element& element) const;
    std::vector<std::uint32_t> indices(const Element& element) const;
    double real(const Element& element, double fallback) const;

    /// The source of an `<input>`, among the children of `scope` or elsewhere. Throws an input error without one.
    const Table& table(const Element& input, const Element& scope) const;
    /// The same for the input of `owner` that has this semantic, which is empty without such an input.
    const Table& table(const Element& owner, const char* semantic, const Element& scope) const;

private:
    Table read_table(const Element& given) const;

    SourceFile& source_;
    std::string text_;
    mutable interchange::Budget budget_;
    pugi::xml_document tree_;
    /// By ID, tag and parent. Each is there without its tag and without its parent too.
    std::map<std::tuple<std::string_view, std::string_view, Element>, Element> by_id_;
    mutable std::map<Element, Table> tables_;
};

} // namespace angara::engine::dae
