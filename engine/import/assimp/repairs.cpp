// What Assimp leaves undone for DAE, STL and 3MF.
#include <algorithm>
#include <array>
#include <cstring>
#include <memory>

#include <minizip/unzip.h>

#include "base/text.h"
#include "image/letter_case.h"
#include "import/assimp/model.h"
#include "import/text_encoding.h"

namespace angara::engine::assimp {
namespace {

/// The start of the package's main model, or nothing.
std::string read_3mf_head(std::string_view bytes) {
    const std::unique_ptr<void, decltype(&unzClose)> zip{unzOpen64(path_to_copy_of(bytes).c_str()), unzClose};
    if (!zip) fail(ErrorKind::input, "not a 3MF package: it is no ZIP file, or is cut short");
    for (int status = unzGoToFirstFile(zip.get()); status == UNZ_OK; status = unzGoToNextFile(zip.get())) {
        std::array<char, 1024> buffer{};
        unzGetCurrentFileInfo64(zip.get(), nullptr, buffer.data(), buffer.size() - 1, nullptr, 0, nullptr, 0);
        const std::string name = lower_case(buffer.data());
        if (!name.ends_with(".model") || name.starts_with("3d/objects/")) continue;
        std::string head(1 << 16, '\0');
        if (unzOpenCurrentFile(zip.get()) != UNZ_OK) break;
        head.resize(std::max(unzReadCurrentFile(zip.get(), head.data(), head.size()), 0));
        return head;
    }
    return {};
}

/// Of the first tag with this name.
std::optional<std::string_view> attribute(std::string_view xml, std::string_view tag, std::string_view name) {
    xml.remove_prefix(std::min(xml.find(fmt::format("<{}", tag)), xml.size()));
    // Quotes part the tag into "... name=" and values in turn.
    for (std::size_t open = xml.find_first_of("\"'>"); open < xml.size() && xml[open] != '>';
         open = xml.find_first_of("\"'>")) {
        const std::size_t close = xml.find(xml[open], open + 1);
        if (close == std::string_view::npos) break;
        const std::string_view key = trimmed(xml.substr(0, xml.rfind('=', open)));
        if (key.substr(key.find_last_of(" \t\r\n:") + 1) == name) return xml.substr(open + 1, close - open - 1);
        xml.remove_prefix(close + 1);
    }
    return std::nullopt;
}

} // namespace

std::optional<double> read_3mf_unit(std::string_view bytes) {
    const std::string head = read_3mf_head(bytes);
    if (attribute(head, "component ", "path") || attribute(head, "item ", "path")) {
        fail(ErrorKind::input, "its objects lie in several parts (3MF's production extension), which is not supported; "
                               "export it as a generic 3MF or as STL");
    }
    const auto unit = attribute(head, "model", "unit");
    if (!unit) return std::nullopt;
    constexpr std::array<std::pair<std::string_view, double>, 6> units{{{"micron", 1e-6},
                                                                        {"millimeter", 1e-3},
                                                                        {"centimeter", 0.01},
                                                                        {"inch", 0.0254},
                                                                        {"foot", 0.3048},
                                                                        {"meter", 1}}};
    for (const auto& [name, metres] : units) {
        if (name == *unit) return metres;
    }
    fail(ErrorKind::input, "\"{}\" is not a unit of 3MF", utf8_name(unit->substr(0, 40)));
}

std::string normalise_dae(std::string bytes) {
    const std::string xml = decode_text(std::move(bytes));
    std::string tight;
    tight.reserve(xml.size());
    for (std::string_view rest = xml; !rest.empty();) {
        const std::size_t open = std::min(rest.find('<'), rest.size());
        const std::size_t end = std::min(rest.find('>', open), rest.size() - 1) + 1;
        tight.append(trimmed(rest.substr(0, open))).append(rest.substr(open, end - open));
        rest.remove_prefix(end);
    }
    return tight;
}

std::string normalise_stl(std::string bytes) {
    constexpr std::size_t count_at = 80, header_size = 84, facet_size = 50;
    std::uint32_t facets = 0;
    if (bytes.size() >= header_size) std::memcpy(&facets, &bytes[count_at], sizeof facets);
    const std::size_t binary_size = header_size + facet_size * facets;
    // A binary file's header may start with "solid" too, so its size decides first.
    if (bytes.size() == binary_size) return bytes;

    const bool is_utf16 = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
    if (!is_utf16 && trimmed(bytes).find('\0') != std::string_view::npos) {
        if (bytes.size() < binary_size) {
            fail(ErrorKind::input, "the file is cut short: {} bytes cannot hold {} triangles", bytes.size(), facets);
        }
        // Padding is harmless, but a whole facet more means that the count is wrong.
        if (trimmed(std::string_view{bytes}.substr(binary_size)).size() >= facet_size) {
            fail(ErrorKind::input, "its header counts {} triangles, but there is data for more; export it again",
                 facets);
        }
        bytes.resize(binary_size);
        return bytes;
    }
    const std::string decoded = decode_text(std::move(bytes));
    std::string text{trimmed(decoded)};
    // Some programs write the keywords in capitals.
    if (!text.starts_with("solid")) text = lower_case(std::move(text));
    if (!text.starts_with("solid"))
        fail(ErrorKind::input, "not an STL file: it is text, but does not start with \"solid\"");
    const std::string last_line = lower_case(std::string{trimmed(text.substr(text.find_last_of("\r\n") + 1))});
    if (!last_line.starts_with("end") || last_line.find("solid") == std::string::npos) {
        fail(ErrorKind::input, "the file is cut short: it does not end with \"endsolid\"");
    }
    return text + '\n';
}

} // namespace angara::engine::assimp
