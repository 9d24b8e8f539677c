#include "angara/text.h"

#include "base/printable.h"
#include "base/text.h"

namespace angara {

std::string safe_text(std::string_view text) { return engine::printable_line(text); }
std::string safe_lines(std::string_view text) { return engine::printable_lines(text); }
std::string byte_count_text(std::uint64_t bytes) { return engine::format_bytes(bytes); }

} // namespace angara
