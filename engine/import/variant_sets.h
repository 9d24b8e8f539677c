// The variant sets of USD stages, and the check of what a user has selected in them.
#pragma once

#include "import/import.h"

namespace angara::engine {

/// Every choice, as "SET=NAME".
std::vector<std::string> list_variants(const VariantSets& sets);

/// Throws an input error, which lists the choices, unless there is such a set. It may be given as "/prim:set". Only the
/// reader can check a variant's name, since the sets of several prims may share theirs.
void check_variant_set(const VariantSets& sets, std::string_view set);

} // namespace angara::engine
