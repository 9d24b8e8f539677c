#include "session/file_pattern.h"

#include <algorithm>

#include <fmt/core.h>

namespace angara::engine {
namespace {

/// Without what any common file system gives a meaning to.
std::string as_file_name(std::string name) {
    constexpr std::size_t longest = 100;
    const auto is_unsafe = [](unsigned char c) {
        return c < ' ' || c == 0x7f ||
               std::string_view{R"(/\:*?"<>|)"}.find(static_cast<char>(c)) != std::string_view::npos;
    };
    std::ranges::replace_if(name, is_unsafe, '_');
    std::size_t end = std::min(name.size(), longest);
    while (end > 0 && (name[end] & 0xc0) == 0x80) --end; // Not within a UTF-8 character.
    name.resize(std::max<std::size_t>(end, 1), '_');
    if (name.front() == '.') name.front() = '_';
    return name;
}

} // namespace

std::filesystem::path fill_pattern(const std::filesystem::path& pattern, const FrameName& name) {
    const std::string own = pattern.filename().string();
    const std::size_t numbered_tail = own.find('#') != std::string::npos ? own.size() : pattern.native().size();
    std::string filled;
    for (std::string_view rest = pattern.native(); !rest.empty();) {
        std::size_t used = 1;
        if (rest.starts_with("{name}") || rest.starts_with("{variant}")) {
            filled += as_file_name(rest.starts_with("{name}") ? name.scene : name.variant);
            used = rest.find('}') + 1;
        } else if (rest.front() == '#' && name.number && rest.size() <= numbered_tail) {
            used = std::min(rest.find_first_not_of('#'), rest.size());
            filled += fmt::format("{:0{}}", *name.number, used);
        } else {
            filled += rest.front();
        }
        rest.remove_prefix(used);
    }
    return filled;
}

std::string as_wildcards(const std::filesystem::path& pattern) {
    std::string text;
    for (std::string_view rest = pattern.native(); !rest.empty();) {
        const bool is_field = rest.starts_with("{name}") || rest.starts_with("{variant}");
        if (is_field || rest.front() == '#') {
            text += '*';
        } else {
            if (rest.find_first_of(R"(*?[\)") == 0) text += '\\';
            text += rest.front();
        }
        rest.remove_prefix(is_field ? rest.find('}') + 1 : 1);
    }
    return text;
}

} // namespace angara::engine
