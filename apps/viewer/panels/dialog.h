// Modal dialogs. Call one in each frame until it has an answer.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace angara::viewer {

/// `width` is in lines of text. Where it returns true, call `end_dialog`.
bool begin_dialog(const char* title, float width);
void end_dialog(bool closes);
bool enter_pressed();
bool escape_pressed();
/// Lets Esc close a menu, a list or a colour picker. Call it before any window.
void close_popups_on_escape();

enum class Unsaved { undecided, save, discard, cancel };
Unsaved ask_about_edits(const std::string& file);
/// Whether to stop the render of this file; nothing while that is undecided.
std::optional<bool> ask_about_render(const std::string& file);

/// Asks for a file, with a list of a folder to choose from.
class FileDialog {
public:
    enum class Answer { undecided, chosen, cancelled };

    /// For saving, the first of the `extensions` is added to a name without one, and replacing a file is confirmed.
    FileDialog(std::string title, const std::filesystem::path& suggestion, std::vector<std::string> extensions,
               bool saves);

    Answer draw();
    std::filesystem::path file() const;

    /// Where saving writes other files than the one that is named: finds one that would be replaced.
    std::function<std::optional<std::filesystem::path>(const std::filesystem::path&)> find_replaced;

private:
    struct Entry {
        bool is_file;
        std::string name;

        auto operator<=>(const Entry&) const = default;
    };

    void enter(const std::filesystem::path& folder);
    /// Returns whether a file was double-clicked.
    bool draw_entries();
    /// Returns whether the name will do.
    bool submit();

    std::string title_;
    std::vector<std::string> extensions_;
    bool saves_;
    std::filesystem::path folder_;
    std::vector<Entry> entries_;
    std::string name_, objection_;
    /// The file that the user has been warned about.
    std::filesystem::path replacing_;
    bool wants_focus_ = true;
};

} // namespace angara::viewer
