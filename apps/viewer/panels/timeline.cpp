#include <cmath>

#include <fmt/core.h>

#include "viewer/panels/bars.h"
#include "viewer/panels/form.h"

namespace angara::viewer {
namespace {

void choose_animation(Document& document) {
    const std::optional<Pose> pose = document.scene().pose();
    const auto offer = [&](const std::string& label, const std::optional<Pose>& other) {
        const bool is_chosen = pose && other ? pose->animation == other->animation : !pose && !other;
        if (ImGui::Selectable(label.c_str(), is_chosen)) document.edit("Animation", {other});
    };
    ImGui::SetNextItemWidth(em(7));
    if (!begin_choice("##animation", !pose ? "At rest" : pose->animation.empty() ? "All" : pose->animation)) return;
    Pose start = document.pose();
    start.time = document.start_time();
    start.animation.clear();
    offer("At rest", std::nullopt);
    offer("All", start);
    for (const AnimationDescription& animation : document.catalogue().animations) {
        start.animation = animation.name;
        if (!animation.name.empty()) offer(animation.name + "##named", start);
    }
    ImGui::EndCombo();
}

} // namespace

void draw_timeline(Document& document, Player& player) {
    if (colored_button(player.is_playing() ? "Stop###play" : "Play###play", colors::field, 3.2f))
        player.is_playing() ? player.stop() : player.play(document);
    ImGui::SameLine();
    choose_animation(document);
    ImGui::SameLine();

    const Pose pose = document.pose();
    const auto frame_at = [&](double seconds) {
        return static_cast<int>(std::clamp(std::round(seconds * pose.fps), -1e8, 1e8));
    };
    int frame = frame_at(pose.time);
    const std::string format = fmt::format("Frame %d, {:.2f} s", pose.time);
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (ImGui::SliderInt("##time", &frame, frame_at(document.start_time()), frame_at(animation_end(document)),
                         format.c_str())) {
        player.stop();
        seek(document, frame / pose.fps);
    }
}

} // namespace angara::viewer
