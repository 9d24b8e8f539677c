#include "dataset/categories.h"

#include "base/error.h"
#include "import/json.h"

namespace angara::engine {

Categories::Categories(const std::vector<std::string>& fixed, const std::set<std::string>& occurring)
    : names_(fixed.empty() ? std::vector(occurring.begin(), occurring.end()) : fixed) {
    for (std::size_t index = 0; index < names_.size(); ++index) ids_.emplace(names_[index], index + 1);
}

std::size_t Categories::id_of(const std::string& name, std::string_view owner) const {
    if (const auto found = ids_.find(name); found != ids_.end()) return found->second;
    fail(ErrorKind::input, "the class \"{}\" of {} is not in the list of categories; {}", name, owner,
         suggest(name, {names_.begin(), names_.end()}));
}

} // namespace angara::engine
