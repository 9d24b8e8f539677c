// What Assimp leaves undone for 3MF.
#include <algorithm>
#include <array>
#include <memory>

#include <minizip/unzip.h>

#include "base/text.h"
#include "import/text_encoding.h"
#include "reader/assimp/reading.h"
#include "reader/memory_file.h"

namespace angara::engine::assimp {
namespace {

/// The start of the package's main model, or nothing.
std::string read_3mf_head(std::string_view bytes) {
    const std::unique_ptr<void, decltype(&unzClose)> zip{unzOpen64(reader::MemoryFile{bytes}.path().c_str()), unzClose};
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

} // namespace angara::engine::assimp
