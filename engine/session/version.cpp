#include "angara/version.h"

namespace angara {

std::string_view version() { return ANGARA_VERSION; }

} // namespace angara
