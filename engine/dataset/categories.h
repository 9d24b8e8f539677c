#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace angara::engine {

/// The classes of a data set, with their IDs.
class Categories {
public:
    /// The `fixed` ones; without any, those that occur, in alphabetical order.
    explicit Categories(const std::vector<std::string>& fixed = {}, const std::set<std::string>& occurring = {});

    /// The one with the ID N is at N - 1.
    const std::vector<std::string>& names() const { return names_; }
    /// Throws an input error, which names `owner`, for a class that is not among them.
    std::size_t id_of(const std::string& name, std::string_view owner) const;

private:
    std::vector<std::string> names_;
    std::map<std::string, std::size_t> ids_;
};

} // namespace angara::engine
