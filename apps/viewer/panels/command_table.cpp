#include <algorithm>
#include <array>

#include "viewer/logic/arranging.h"
#include "viewer/logic/studio.h"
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

void toggle_ground(Document& document) {
    Backing backing = backing_of(document.scene());
    backing.shadow_ground = !backing.shadow_ground;
    document.edit("Shadow ground", {backing});
}

Command grouped(Command command) {
    command.starts_group = true;
    return command;
}

} // namespace

std::vector<Command> Workspace::commands() {
    std::vector<Command> table;
    for (const std::vector<Command>& menu : {file_menu(), edit_menu(), add_menu(), view_menu(), render_menu()})
        table.insert(table.end(), menu.begin(), menu.end());
    table.push_back({"Help", "Mouse and keys", "F1", [this] { shows_help_ = true; }});
    return table;
}

std::vector<Command> Workspace::file_menu() {
    const bool is_open = app_.document() != nullptr;
    return {
        {"File", "Open…", "Ctrl+O", [this] { files_.choose_and_open(); }},
        {"File", "Reload", "F5", [this] { files_.reload(); }, !app_.file().empty()},
        grouped({"File", "Save scene", "Ctrl+S", [this] { files_.save_scene(false); }, is_open}),
        {"File", "Save scene as…", "Ctrl+Shift+S", [this] { files_.save_scene(true); }, is_open},
        {"File", "Save picture…", "Ctrl+P", [this] { files_.save_picture(); }, is_open},
        grouped({"File", "Quit", "Ctrl+Q", [this] { files_.quit(); }}),
    };
}

std::vector<Command> Workspace::edit_menu() {
    Document* document = app_.document();
    const bool is_open = document != nullptr, has_selection = is_open && document->selection;
    const std::string undone = is_open ? document->history().undo_label() : "";
    const std::string redone = is_open ? document->history().redo_label() : "";
    const auto find = [this] {
        shows_panels_ = true;
        outliner_.focus_search();
    };
    const auto hide = [document] {
        if (document->selection) toggle_hidden(*document, document->selection->object);
    };
    const auto use = [this](const char* name, const char* keys, Tool tool, bool is_enabled) {
        return Command{
            "Edit", name, keys, [this, tool] { viewport_.tool() = tool; }, is_enabled, viewport_.tool() == tool};
    };
    return {
        {"Edit", "Undo " + undone, "Ctrl+Z", [document] { document->undo(); }, !undone.empty()},
        {"Edit", "Redo " + redone, "Ctrl+Shift+Z", [document] { document->redo(); }, !redone.empty()},
        grouped({"Edit", "Duplicate", "Ctrl+D", [document] { duplicate_selection(*document); }, has_selection}),
        {"Edit", "Hide or show", "Ctrl+H", hide, has_selection},
        {"Edit", "Delete", "Del", [document] { delete_selection(*document); }, has_selection},
        grouped(use("Move", "G", Tool::move, is_open)),
        use("Turn", "R", Tool::turn, is_open),
        use("Size", "T", Tool::size, is_open),
        use("Aim by a click", "L", Tool::aim, is_open && can_aim(*document)),
        grouped({"Edit", "Find", "Ctrl+F", find, is_open}),
        {"Edit", "Select nothing", "Esc", [document] { document->selection.reset(); }, is_open},
    };
}

std::vector<Command> Workspace::add_menu() {
    Document* document = app_.document();
    const bool is_open = document != nullptr;
    const auto lamp = [&](const char* name, const char* keys, LightType type) {
        return Command{"Add", name, keys, [document, type] { add_lamp(*document, type); }, is_open};
    };
    const auto shape = [&](const char* name, const char* keys, Shape kind) {
        return Command{"Add", name, keys, [document, kind] { add_shape(*document, kind); }, is_open};
    };
    return {
        {"Add", "Three-point lighting", "", [document] { add_three_point_lighting(*document); }, is_open},
        lamp("Soft box", "Ctrl+L", LightType::rectangle),
        lamp("Round soft box", "", LightType::disc),
        lamp("Spot", "", LightType::spot),
        lamp("Bulb", "", LightType::sphere),
        lamp("Sun", "", LightType::sun),
        {"Add", "Sky from a file…", "", [this] { files_.choose_image({}); }, is_open},
        grouped({"Add", "Camera, from this view", "Ctrl+K", [document] { add_camera(*document); }, is_open}),
        grouped(shape("Backdrop", "Ctrl+B", Shape::backdrop)),
        shape("Floor", "", Shape::floor),
        {"Add", "Shadow ground", "Ctrl+G", [document] { toggle_ground(*document); }, is_open,
         is_open && document->scene().shadow_ground()},
        grouped({"Add", "Model…", "Ctrl+I", [this] { files_.choose_and_place(); }, is_open}),
        shape("Box", "", Shape::box),
        shape("Sphere", "", Shape::sphere),
        shape("Reflector card", "", Shape::card),
    };
}

std::vector<Command> Workspace::view_menu() {
    Document* document = app_.document();
    LiveView* live = &app_.live();
    Player* player = &app_.player();
    const bool is_open = document != nullptr, is_outside = is_open && document->is_outside();
    const auto toggle = [](const char* name, const char* keys, bool& value) {
        return Command{"View", name, keys, [&value] { value = !value; }, true, value};
    };
    const auto play = [document, player] { player->is_playing() ? player->stop() : player->play(*document); };
    std::vector<Command> menu{
        {"View", "Frame the selection", "F", [document] { document->frame_selection(); }, is_open},
        {"View", "Put the camera back", "Home", [document] { document->reset_view(); }, is_open},
        {"View", "From outside", "V", [=] { document->set_outside(!is_outside); }, is_open, is_outside},
        toggle("Outlines and handles", "O", viewport_.shows_outlines),
        toggle("Panels", "H", shows_panels_),
        grouped({"View", "Brighter", "]", [document] { expose(*document, 0.5f); }, is_open}),
        {"View", "Darker", "[", [document] { expose(*document, -0.5f); }, is_open},
        toggle("Denoise", "N", live->denoise),
        toggle("Pause", "Space", live->paused),
        {"View", "Play the animation", "P", play, is_animated(), player->is_playing()},
    };
    for (std::size_t i = 0; i < quick_layers.size(); ++i) {
        const Layer layer{std::string{quick_layers[i]}, std::string{quick_layers[i]}};
        menu.push_back({"View", "Show " + (i == 0 ? "the picture" : layer.view), std::to_string(i + 1),
                        [live, layer] { live->layer = layer; }, is_open, live->layer == layer, i == 0});
    }
    return menu;
}

std::vector<Command> Workspace::render_menu() {
    const bool is_open = app_.document() != nullptr, is_running = app_.final_render().is_running();
    const auto render = [&](const char* name, const char* keys, Product product, bool is_possible) {
        return Command{"Render", name, keys, [this, product] { files_.render(product); }, is_possible && !is_running};
    };
    return {
        render("Render the picture…", "F12", Product::picture, is_open),
        render("Render a turntable…", "Shift+F12", Product::turntable, is_open),
        render("Render the animation…", "Ctrl+F12", Product::animation, is_animated()),
        {"Render", "Cancel the render", "", [this] { app_.final_render().cancel(); }, is_running},
        grouped({"Render", "Save and copy the command", "Ctrl+Shift+C", [this] { files_.copy_command(); }, is_open}),
    };
}

} // namespace angara::viewer
