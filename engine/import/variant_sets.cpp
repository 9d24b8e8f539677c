#include "import/variant_sets.h"

#include <fmt/ranges.h>

#include "base/error.h"

namespace angara::engine {

std::vector<std::string> list_variants(const VariantSets& sets) {
    std::vector<std::string> choices;
    for (const auto& [set, names] : sets) {
        for (const std::string& name : names) choices.push_back(fmt::format("{}={}", set, name));
    }
    return choices;
}

void check_variant_set(const VariantSets& sets, std::string_view set) {
    if (sets.contains(std::string{set.substr(set.rfind(':') + 1)})) return;
    if (sets.empty()) fail(ErrorKind::input, "there is no variant set \"{}\"; the scene has none", set);
    fail(ErrorKind::input, "there is no variant set \"{}\"; the scene has {}", set,
         fmt::join(list_variants(sets), ", "));
}

} // namespace angara::engine
