#include <fmt/core.h>

#include "angara/text.h"
#include "viewer/panels/bars.h"
#include "viewer/panels/form.h"

namespace angara::viewer {
namespace {

constexpr const char* done = "Done";

std::string format_time(double seconds) {
    if (seconds < 60) return fmt::format("{:.1f} s", seconds);
    const auto whole = static_cast<long>(seconds);
    return fmt::format("{} min {:02} s", whole / 60, whole % 60);
}

std::string state_of(Application& app, const std::optional<DisplayImage>& picture) {
    const LiveView& live = app.live();
    if (!app.background().activity().empty()) return app.background().activity() + "…";
    if (!live.error().empty()) return "Stopped";
    if (live.is_moving()) return "Moving";
    if (!picture || picture->frame() != live.frame()) return "Preparing…";
    if (picture->is_finished()) return done;
    return live.paused || live.yields ? "Paused" : "Rendering";
}

void text_at_right(const std::string& text, ImU32 color = colors::faint) {
    ImGui::SameLine();
    const float start = ImGui::GetContentRegionMax().x - ImGui::CalcTextSize(text.c_str()).x;
    ImGui::SetCursorPosX(std::max(start, ImGui::GetCursorPosX()));
    ImGui::TextColored(ImColor{color}, "%s", text.c_str());
}

/// Along the top of the current window.
void draw_progress(float share, ImU32 color) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImVec2 corner = ImGui::GetWindowPos();
    list.PushClipRectFullScreen();
    list.AddRectFilled(corner, {corner.x + share * ImGui::GetWindowWidth(), corner.y + em(0.12f)}, color);
    list.PopClipRect();
}

} // namespace

void draw_status(Application& app, const std::optional<dvec2>& pointer) {
    const RenderSettings settings = app.document()->scene().settings();
    const std::optional<DisplayImage> picture = app.live().picture();
    const std::string state = state_of(app, picture);
    if (state == done) {
        draw_progress(1, IM_COL32(70, 140, 96, 255));
    } else if (picture && picture->frame() == app.live().frame() && picture->reduction() == 1) {
        draw_progress(1.0f * picture->samples_per_pixel() / settings.samples, colors::accent);
    }

    heading(state);
    if (picture) {
        ImGui::SameLine();
        ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), em(6)));
        ImGui::Text("%d / %d samples     %s     %d × %d", picture->samples_per_pixel(), settings.samples,
                    format_time(picture->seconds()).c_str(), picture->width(), picture->height());
    }
    const std::string values = picture && pointer ? values_at(*picture, app.live().layer, *pointer) : "";
    values.empty() ? text_at_right("F1 shows the keys") : text_at_right(values, colors::text);
}

float devices_height(const DisplayImage& picture) {
    const float line = ImGui::GetTextLineHeightWithSpacing();
    return std::min(line * (2 * picture.devices().size() + 1.5f), 0.45f * ImGui::GetWindowHeight());
}

void draw_devices(const DisplayImage& picture) {
    ImGui::Separator();
    heading("Devices");
    ImGui::BeginChild("devices");
    for (const DeviceWork& worker : picture.devices()) {
        const ImVec2 start = ImGui::GetCursorScreenPos(), size{ImGui::GetContentRegionAvail().x, em(1)};
        draw_clipped(worker.device, start, start.x + size.x);
        ImGui::Dummy(size);
        tooltip(worker.device);
        if (worker.failed) {
            ImGui::TextDisabled("Failed");
            continue;
        }
        ImGui::TextDisabled("%.3g Msamples/s", picture.seconds() > 0 ? 1e-6 * worker.samples / picture.seconds() : 0);
        text_at_right(byte_count_text(worker.memory));
    }
    ImGui::EndChild();
}

} // namespace angara::viewer
