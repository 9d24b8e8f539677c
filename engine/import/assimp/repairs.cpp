// What Assimp leaves undone for DAE and STL.
#include <algorithm>
#include <cstring>

#include "base/text.h"
#include "import/assimp/model.h"
#include "import/text_encoding.h"

namespace angara::engine::assimp {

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
