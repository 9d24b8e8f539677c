#include "device/program_source.h"

#include <algorithm>
#include <optional>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "device/embedded_kernels.h"

namespace angara::engine {
namespace {

/// What follows `#name` on a line that is that directive.
std::optional<std::string_view> directive(std::string_view line, std::string_view name) {
    line = trimmed(line);
    if (!line.starts_with('#')) return std::nullopt;
    line = trimmed(line.substr(1));
    if (!line.starts_with(name)) return std::nullopt;
    return trimmed(line.substr(name.size()));
}

std::optional<std::string_view> included_path(std::string_view line) {
    const std::string_view rest = directive(line, "include").value_or("");
    if (!rest.starts_with('"')) return std::nullopt;
    return rest.substr(1, rest.find('"', 1) - 1);
}

class Expansion {
public:
    void append(std::string_view file, std::string_view text) {
        continue_at(file, 1);
        if (text.ends_with('\n')) text.remove_suffix(1);
        int number = 0;
        for (const std::string_view line : split(text, '\n')) {
            ++number;
            const std::optional<std::string_view> path = included_path(line);
            if (path && included_.insert(*path).second) {
                append(*path, embedded_text(*path, file, number));
                continue_at(file, number + 1);
                continue;
            }
            // A dropped line stays as an empty one, which keeps the numbers of the rest.
            if (!path && !directive(line, "pragma").value_or("").starts_with("once")) output_ += line;
            output_ += '\n';
        }
    }

    std::string take() { return std::move(output_); }

private:
    void continue_at(std::string_view file, int line) { output_ += fmt::format("#line {} \"{}\"\n", line, file); }

    static std::string_view embedded_text(std::string_view path, std::string_view includer, int line) {
        const std::span<const EmbeddedKernel> files = embedded_kernels();
        const auto found = std::ranges::find_if(files, [&](const EmbeddedKernel& file) { return file.path == path; });
        if (found == files.end()) {
            fail(ErrorKind::internal, "{}:{}: there is no \"{}\" in kernels/; write includes from that folder",
                 includer, line, path);
        }
        return found->text;
    }

    std::set<std::string_view> included_;
    std::string output_;
};

} // namespace

std::string expand_includes(std::string_view text) {
    Expansion expansion;
    expansion.append("program", text);
    return expansion.take();
}

} // namespace angara::engine
