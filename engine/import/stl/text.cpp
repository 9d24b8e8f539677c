#include "import/stl/text.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "import/text_encoding.h"

namespace angara::engine::stl {
namespace {

bool is_space(char letter) { return static_cast<unsigned char>(letter) <= ' '; }
bool is_line_end(char letter) { return letter == '\n' || letter == '\r'; }

/// In any letter case.
bool is_keyword(std::string_view word, std::string_view keyword) {
    return std::ranges::equal(word, keyword, [](char given, char wanted) { return (given | ' ') == wanted; });
}

/// It heeds only the words that give the shape. Normals only repeat the winding, and are often wrong.
class Reader {
public:
    explicit Reader(std::string_view text) : text_(text), rest_(text) {}

    std::vector<Solid> read() {
        try {
            while (!rest_.empty()) read_word(take_word());
        } catch (const Error& error) {
            const std::string_view done = text_.substr(0, text_.size() - rest_.size());
            const auto ends = std::max(std::ranges::count(done, '\n'), std::ranges::count(done, '\r'));
            fail(error.kind(), "line {}: {}", ends + 1, error.what());
        }
        if (is_open_) fail(ErrorKind::input, "the file is cut short: it does not end with \"endsolid\"");
        return std::move(solids_);
    }

private:
    /// Up to the first letter that `is_end`.
    template <typename Predicate>
    std::string_view take_until(const Predicate& is_end) {
        const std::string_view taken{rest_.begin(), std::ranges::find_if(rest_, is_end)};
        rest_.remove_prefix(taken.size());
        return taken;
    }

    std::string_view take_word() {
        take_until([](char letter) { return !is_space(letter); });
        const std::string_view word = take_until(is_space);
        // Files that were joined keep their byte-order marks.
        return word.starts_with("\xEF\xBB\xBF") ? word.substr(3) : word;
    }

    void read_word(std::string_view word) {
        if (is_keyword(word, "vertex") && is_in_facet_) {
            dvec3& position = solids_.back().mesh.positions.emplace_back();
            for (int axis = 0; axis < 3; ++axis) position[axis] = parse_local_number(take_word());
        } else if (is_keyword(word, "facet")) {
            if (!is_open_) start_solid("");
            finish_facet();
            is_in_facet_ = true;
        } else if (is_keyword(word.substr(0, 8), "endsolid") ||
                   (is_keyword(word, "end") && is_in_facet_ && is_keyword(take_word(), "solid"))) {
            finish_facet();
            is_open_ = is_in_facet_ = false;
            take_until(is_line_end);
        } else if (is_keyword(word, "solid") && (!is_open_ || is_in_facet_)) {
            take_until([](char letter) { return !is_space(letter) || is_line_end(letter); });
            start_solid(take_until(is_space));
        }
    }

    void start_solid(std::string_view name) {
        finish_facet();
        solids_.push_back({utf8_name(name)});
        is_open_ = true;
        is_in_facet_ = false;
    }

    void finish_facet() {
        if (!is_in_facet_) return;
        PolygonMesh& mesh = solids_.back().mesh;
        const std::size_t first = mesh.corners.size(), count = mesh.positions.size() - first;
        if (count == 0) return;
        if (count < 3) fail(ErrorKind::input, "the facet before this has {} of its 3 vertices", count);
        solids_.back().facets.push_back({first, static_cast<std::uint32_t>(count)});
        for (std::size_t i = first; i < first + count; ++i) mesh.corners.push_back({static_cast<std::uint32_t>(i)});
    }

    std::string_view text_, rest_;
    std::vector<Solid> solids_;
    /// Between "solid" and "endsolid"; and there, after the first "facet".
    bool is_open_ = false, is_in_facet_ = false;
};

} // namespace

std::vector<Solid> read_solids(std::string bytes) {
    std::string text = decode_text(std::move(bytes));
    // Objects' IDs are hashes of their names, and a file in capitals has always had them in small letters.
    if (!trimmed(text).starts_with("solid")) text = lower_case(std::move(text));
    if (!trimmed(text).starts_with("solid"))
        fail(ErrorKind::input, "not an STL file: it is text, but does not start with \"solid\"");
    // Some programs write no space before the name.
    if (const std::size_t after = text.find("solid") + 5; after < text.size() && !is_space(text[after]))
        text.insert(after, 1, ' ');
    return Reader{text}.read();
}

} // namespace angara::engine::stl
