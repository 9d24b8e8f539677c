#include "dataset/document.h"

#include <fmt/core.h>

namespace angara::engine {
namespace {

constexpr std::size_t piece_bytes = 1 << 20;

/// A model's names need not be UTF-8.
std::string text_of(const JsonValue& value) { return value.dump(-1, ' ', true, JsonValue::error_handler_t::replace); }

} // namespace

std::string Document::text(const std::function<void(Document&)>& fill) {
    std::string all;
    stream(fill, [&](std::string_view piece) { all += piece; });
    return all;
}

void Document::write(const std::filesystem::path& path, const std::function<void(Document&)>& fill) {
    write_file_in_pieces(path, [&](const PieceWriter& writer) { stream(fill, writer); });
}

void Document::stream(const std::function<void(Document&)>& fill, const PieceWriter& writer) {
    Document document{writer};
    document.append("{");
    fill(document);
    document.end_list();
    writer(document.pending_ + "\n}\n");
}

void Document::add(const JsonValue& members) {
    for (const auto& member : members.items()) {
        begin(member.key());
        append(text_of(member.value()));
    }
}

void Document::begin_list(std::string_view key) {
    begin(key);
    append("[");
    is_in_list_ = true;
    has_item_ = false;
}

void Document::add_item(const JsonValue& item) {
    append(std::exchange(has_item_, true) ? ",\n    " : "\n    ");
    append(text_of(item));
}

void Document::begin(std::string_view key) {
    end_list();
    append(fmt::format("{}\n  \"{}\": ", std::exchange(has_member_, true) ? "," : "", key));
}

void Document::end_list() {
    if (std::exchange(is_in_list_, false)) append("\n  ]");
}

void Document::append(std::string_view text) {
    pending_ += text;
    if (pending_.size() < piece_bytes) return;
    writer_(pending_);
    pending_.clear();
}

JsonValue list_of(const dvec3& v) { return {v.x, v.y, v.z}; }
JsonValue list_of(const Window& box) { return {box.x, box.y, box.width, box.height}; }

JsonValue rows_of(const dmat4& matrix) {
    JsonValue rows;
    for (int row = 0; row < 4; ++row) rows.push_back({matrix[0][row], matrix[1][row], matrix[2][row], matrix[3][row]});
    return rows;
}

} // namespace angara::engine
