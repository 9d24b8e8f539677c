#include <algorithm>
#include <array>

#include "viewer/panels/workspace.h"

namespace angara::viewer {
namespace {

/// On the keys from 1 on.
constexpr std::array<std::string_view, 7> quick_layers{"",          "albedo", "normal",  "depth",
                                                       "object-id", "direct", "indirect"};

void expose(Document& document, float stops) {
    const Look look = document.look();
    document.set_look({std::clamp(look.exposure + stops, -30.0f, 30.0f), look.tonemap});
}

} // namespace

std::vector<Command> Workspace::commands() {
    Document* document = app_.document();
    LiveView* live = &app_.live();
    const bool is_open = document != nullptr;
    const std::string undone = is_open ? document->history().undo_label() : "";
    const std::string redone = is_open ? document->history().redo_label() : "";
    const auto find = [this] {
        shows_panels_ = true;
        outliner_.focus_search();
    };
    const auto toggle = [](const char* name, const char* keys, bool& value) {
        return Command{"View", name, keys, [&value] { value = !value; }, true, value};
    };
    const auto grouped = [](Command command) {
        command.starts_group = true;
        return command;
    };

    std::vector<Command> table{
        {"File", "Open…", "Ctrl+O", [this] { files_.choose_and_open(); }},
        {"File", "Reload", "F5", [this] { files_.reload(); }, !app_.file().empty()},
        grouped({"File", "Save scene", "Ctrl+S", [this] { files_.save_scene(false); }, is_open}),
        {"File", "Save scene as…", "Ctrl+Shift+S", [this] { files_.save_scene(true); }, is_open},
        {"File", "Save picture…", "Ctrl+P", [this] { files_.save_picture(); }, is_open},
        grouped({"File", "Quit", "Ctrl+Q", [this] { files_.quit(); }}),
        {"Edit", "Undo " + undone, "Ctrl+Z", [document] { document->undo(); }, !undone.empty()},
        {"Edit", "Redo " + redone, "Ctrl+Shift+Z", [document] { document->redo(); }, !redone.empty()},
        grouped({"Edit", "Find", "Ctrl+F", find, is_open}),
        {"Edit", "Select nothing", "Esc", [document] { document->selection.reset(); }, is_open},
        {"View", "Frame the selection", "F", [document] { document->frame_selection(); }, is_open},
        {"View", "Put the camera back", "Home", [document] { document->reset_view(); }, is_open},
        toggle("Panels", "H", shows_panels_),
        grouped({"View", "Brighter", "]", [document] { expose(*document, 0.5f); }, is_open}),
        {"View", "Darker", "[", [document] { expose(*document, -0.5f); }, is_open},
        toggle("Denoise", "N", live->denoise),
        toggle("Pause", "Space", live->paused),
    };
    for (std::size_t i = 0; i < quick_layers.size(); ++i) {
        const Layer layer{std::string{quick_layers[i]}, std::string{quick_layers[i]}};
        table.push_back({"View", "Show " + (i == 0 ? "the picture" : layer.view), std::to_string(i + 1),
                         [live, layer] { live->layer = layer; }, is_open, live->layer == layer, i == 0});
    }
    table.push_back({"Help", "Mouse and keys", "F1", [this] { shows_help_ = true; }});
    return table;
}

} // namespace angara::viewer
