// The menus, their keys and the help, all from one table.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace angara::viewer {

struct Command {
    const char* menu;
    std::string name;
    /// Such as "Ctrl+Shift+S", "F5" or "["; it may be empty.
    std::string keys;
    std::function<void()> run;
    bool is_enabled = true, is_checked = false;
    /// Whether a line sets it off from the one before.
    bool starts_group = false;
};

/// Those of one menu follow each other. `tools` fills the bar from `tools_x` on. Returns the bar's height.
float draw_menus(const std::vector<Command>& commands, float tools_x, const std::function<void()>& tools);
void run_shortcuts(const std::vector<Command>& commands);
/// A dialog. Returns whether it is still open.
bool draw_help(const std::vector<Command>& commands);

} // namespace angara::viewer
