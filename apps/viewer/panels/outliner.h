#pragma once

#include "viewer/logic/document.h"

namespace angara::viewer {

/// The scene's tree, with a search field.
class Outliner {
public:
    /// Fills the current window but for `room_below`.
    void draw(Document& document, float room_below);
    void focus_search() { wants_focus_ = true; }

private:
    /// Returns whether the selection is new, and should be scrolled to.
    bool follow(const Document& document);
    void draw_row(Document& document, const OutlineRow& row);

    std::string search_;
    bool wants_focus_ = false;
    std::set<ObjectId> expanded_;
    /// In the scene that `expanded_` is of.
    std::size_t object_count_ = 0;
    std::vector<OutlineRow> rows_;
    bool rows_are_stale_ = true;
    std::uint64_t document_ = 0, structure_ = 0;
    std::optional<ObjectId> selected_;
};

} // namespace angara::viewer
