#include "viewer/panels/bars.h"
#include "viewer/panels/form.h"

namespace angara::viewer {
namespace {

/// Moves `corner` on to where the next one goes. `buttons` draws those under the text, if there are any.
void banner(const char* title, ImU32 color, const std::string& text, ImVec2& corner, float width,
            const std::function<void()>& buttons = {}) {
    ImGui::SetNextWindowPos(corner);
    ImGui::SetNextWindowSize({width, 0});
    ImGui::PushStyleColor(ImGuiCol_WindowBg, color);
    ImGui::PushStyleColor(ImGuiCol_Button, IM_COL32(0, 0, 0, 90));
    ImGui::Begin(title, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing);
    heading(title);
    // A compiler's log is on standard error whole.
    ImGui::TextWrapped("%.1000s", text.c_str());
    if (buttons) buttons();
    corner.y += ImGui::GetWindowHeight() + em(0.4f);
    ImGui::End();
    ImGui::PopStyleColor(2);
}

void draw_notices(const std::vector<Notice>& notices, ImVec2 bottom_left, float width) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImVec2 padding{em(0.6f), em(0.3f)};
    const float wrap = width - 2 * padding.x;
    for (std::size_t index = notices.size(); index-- > 0;) {
        const Notice& notice = notices[index];
        const std::string text = notice.text.substr(0, 400);
        const ImVec2 size = ImGui::CalcTextSize(text.c_str(), nullptr, false, wrap);
        const ImVec2 low{bottom_left.x, bottom_left.y - size.y - 2 * padding.y};
        list.AddRectFilled(low, {low.x + size.x + 2 * padding.x, bottom_left.y},
                           notice.is_warning ? colors::warning : IM_COL32(54, 54, 54, 235), em(0.3f));
        list.AddText(nullptr, 0, {low.x + padding.x, low.y + padding.y}, colors::text, text.c_str(), nullptr, wrap);
        bottom_left.y = low.y - padding.y;
    }
}

} // namespace

std::string draw_messages(Application& app, ImVec2 corner, ImVec2 size) {
    const float gap = em(0.6f), width = std::max(size.x - 2 * gap, em(8));
    draw_notices(app.notices().latest(), {corner.x + gap, corner.y + size.y - gap}, width);

    corner = {corner.x + gap, corner.y + gap};
    if (!app.error.empty()) {
        banner("That did not work", colors::error, app.error, corner, width, [&] {
            if (ImGui::Button("Dismiss")) app.error.clear();
        });
    }
    const std::string failure = app.live().error();
    if (!failure.empty()) banner("Cannot render", colors::error, failure, corner, width);
    if (app.is_stale) {
        const std::string text = app.file().filename().string() +
                                 ", or a file that it uses, has changed on disk, and you have unsaved edits.";
        banner("Changed on disk", colors::warning, text, corner, width, [&] {
            if (ImGui::Button("Reload and lose the edits")) app.reload();
            ImGui::SameLine();
            if (ImGui::Button("Keep editing")) app.is_stale = false;
        });
    }
    FinalRender& render = app.final_render();
    if (render.is_running()) {
        banner(render.is_cancelling() ? "Cancelling…" : "Rendering", colors::field, render.name(), corner, width, [&] {
            ImGui::PushStyleColor(ImGuiCol_FrameBg, colors::bar);
            ImGui::PushStyleColor(ImGuiCol_PlotHistogram, colors::gauge);
            ImGui::ProgressBar(0.01f * static_cast<float>(render.percent()), {-em(6), 0});
            ImGui::PopStyleColor(2);
            ImGui::SameLine();
            if (colored_button("Cancel", colors::error)) render.cancel();
        });
    }
    return app.error + failure + (app.is_stale ? "stale" : "") + (render.is_running() ? "rendering" : "");
}

} // namespace angara::viewer
