#include "base/text.h"
#include "viewer/panels/bars.h"
#include "viewer/panels/form.h"

namespace angara::viewer {
namespace {

using namespace engine;

std::string format_time(double seconds) {
    if (seconds < 60) return fmt::format("{:.1f} s", seconds);
    const auto whole = static_cast<long>(seconds);
    return fmt::format("{} min {:02} s", whole / 60, whole % 60);
}

std::string state_of(Session& session, const LivePicture* picture) {
    const LiveView& live = session.live();
    if (!session.background().activity().empty()) return session.background().activity() + "…";
    if (!live.render().error().empty()) return "Stopped";
    if (live.is_moving()) return "Moving";
    if (picture == nullptr || live.render().is_preparing()) return "Preparing…";
    if (picture->converged) return "Done";
    return live.paused ? "Paused" : "Rendering";
}

void text_at_right(const std::string& text) {
    ImGui::SameLine();
    const float start = ImGui::GetContentRegionMax().x - ImGui::CalcTextSize(text.c_str()).x;
    ImGui::SetCursorPosX(std::max(start, ImGui::GetCursorPosX()));
    ImGui::TextDisabled("%s", text.c_str());
}

} // namespace

void draw_status(Session& session, const std::optional<dvec2>& pointer) {
    const RenderSettings& settings = session.document()->shot().settings;
    const std::shared_ptr<const LivePicture> picture = session.live().render().picture();
    const float share = !picture ? 0 : picture->converged ? 1 : 1.0f * picture->samples / settings.samples;
    const ImVec2 corner = ImGui::GetWindowPos();
    const ImVec2 end{corner.x + share * ImGui::GetWindowWidth(), corner.y + em(0.12f)};
    ImGui::GetWindowDrawList()->AddRectFilled(corner, end, share < 1 ? colors::accent : IM_COL32(70, 140, 96, 255));

    heading(state_of(session, picture.get()));
    if (picture) {
        ImGui::SameLine();
        ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), em(6)));
        ImGui::Text("%d / %d samples     %s     %d × %d", picture->samples, settings.samples,
                    format_time(picture->seconds).c_str(), picture->display.width, picture->display.height);
    }
    const std::string values = picture && pointer ? values_at(*picture, session.live().layer, *pointer) : "";
    text_at_right(values.empty() ? "F1 shows the keys" : values);
}

float devices_height(const LivePicture& picture) {
    const float line = ImGui::GetTextLineHeightWithSpacing();
    return std::min(line * (2 * picture.workers.size() + 1.5f), 0.45f * ImGui::GetWindowHeight());
}

void draw_devices(const LivePicture& picture) {
    ImGui::Separator();
    heading("Devices");
    ImGui::BeginChild("devices");
    for (const WorkerStatistics& worker : picture.workers) {
        ImGui::TextUnformatted(worker.device.c_str());
        tooltip(worker.device);
        if (worker.failed) {
            ImGui::TextDisabled("Failed");
            continue;
        }
        ImGui::TextDisabled("%.3g Msamples/s", picture.seconds > 0 ? 1e-6 * worker.samples / picture.seconds : 0);
        text_at_right(format_bytes(worker.memory));
    }
    ImGui::EndChild();
}

} // namespace angara::viewer
