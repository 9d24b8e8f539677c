#include <algorithm>
#include <utility>

#include <fmt/ranges.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include "angara/text.h"
#include "viewer/panels/dialog.h"
#include "viewer/panels/form.h"

namespace angara::viewer {

namespace fs = std::filesystem;

FileDialog::FileDialog(std::string title, const fs::path& suggestion, std::vector<std::string> extensions, bool saves)
    : title_(std::move(title)), extensions_(std::move(extensions)), saves_(saves),
      name_(suggestion.filename().string()) {
    enter(suggestion.has_parent_path() ? suggestion.parent_path() : ".");
}

fs::path FileDialog::file() const {
    const fs::path typed = name_.starts_with("~/") ? environment("HOME") + name_.substr(1) : name_;
    fs::path path = folder_ / typed;
    std::error_code ignored;
    if (saves_ && !path.has_extension() && !fs::is_directory(path, ignored)) path += extensions_.front();
    return path;
}

void FileDialog::enter(const fs::path& folder) {
    std::error_code error, ignored;
    folder_ = fs::weakly_canonical(fs::absolute(folder, ignored), ignored);
    entries_ = {{false, ".."}};
    for (fs::directory_iterator entry{folder_, error}, end; !error && entry != end; entry.increment(error)) {
        const std::string name = entry->path().filename().string();
        const bool is_file = !entry->is_directory(ignored);
        const bool fits = std::ranges::count(extensions_, lower_case(entry->path().extension().string())) > 0;
        if (!name.starts_with('.') && (fits || !is_file)) entries_.push_back({is_file, name});
    }
    std::sort(entries_.begin() + 1, entries_.end());
    objection_ = error ? error.message() : "";
}

bool FileDialog::draw_entries() {
    ImGui::PushStyleColor(ImGuiCol_ChildBg, colors::panel);
    ImGui::BeginChild(folder_.c_str(), {0, std::min(em(16), ImGui::GetIO().DisplaySize.y / 2)}, false,
                      ImGuiWindowFlags_AlwaysUseWindowPadding);
    std::optional<Entry> clicked;
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(entries_.size()));
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            const Entry& entry = entries_[i];
            const std::string label = entry.name + (entry.is_file ? "" : "/");
            if (ImGui::Selectable(label.c_str(), entry.name == name_, ImGuiSelectableFlags_AllowDoubleClick))
                clicked = entry;
        }
    }
    ImGui::EndChild();
    ImGui::PopStyleColor();
    if (!clicked) return false;
    const bool twice = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
    if (clicked->is_file) name_ = clicked->name;
    if (twice && !clicked->is_file) enter(folder_ / clicked->name);
    return twice && clicked->is_file;
}

bool FileDialog::submit() {
    const fs::path path = file();
    std::error_code ignored;
    wants_focus_ = true;
    if (fs::is_directory(path, ignored)) {
        enter(path);
        name_.clear();
    } else if (!saves_) {
        if (fs::exists(path, ignored)) return true;
        objection_ = "There is no such file.";
    } else if (std::ranges::count(extensions_, lower_case(path.extension().string())) == 0) {
        objection_ = fmt::format("End the name in {}", fmt::join(extensions_, " or "));
    } else {
        std::optional<fs::path> replaced = fs::exists(path, ignored) ? std::optional{path} : std::nullopt;
        if (find_replaced) replaced = find_replaced(path);
        if (!replaced || std::exchange(replacing_, path) == path) return true;
        objection_ = replaced->filename().string() + " exists. Save once more to replace it.";
    }
    return false;
}

FileDialog::Answer FileDialog::draw() {
    Answer answer = Answer::undecided;
    if (!begin_dialog(title_.c_str(), 32)) return answer;
    hint(folder_.string());
    bool submitted = draw_entries();
    // ImGui hides a new dialog for a frame to measure it, and gives no focus meanwhile.
    if (!ImGui::IsWindowAppearing() && std::exchange(wants_focus_, false)) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (ImGui::InputTextWithHint("##name", "A name or a path", &name_, ImGuiInputTextFlags_AutoSelectAll))
        objection_.clear();
    ImGui::TextColored(ImColor{colors::selection}, "%s", objection_.c_str());

    submitted |= colored_button(saves_ ? "Save" : "Open", colors::accent) || enter_pressed();
    ImGui::SameLine();
    if (colored_button("Cancel", colors::field) || escape_pressed()) answer = Answer::cancelled;
    if (submitted && submit()) answer = Answer::chosen;
    end_dialog(answer != Answer::undecided);
    return answer;
}

} // namespace angara::viewer
