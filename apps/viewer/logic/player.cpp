#include "viewer/logic/player.h"

#include <cmath>

namespace angara::viewer {

double animation_length(const Document& document) {
    const std::string chosen = document.scene().pose().value_or(Pose{}).animation;
    double length = 0;
    for (const AnimationDescription& animation : document.catalogue().animations) {
        if (chosen.empty() ? animation.is_default : animation.name == chosen)
            length = std::max(length, animation.duration);
    }
    return length;
}

void seek(Document& document, double seconds) {
    std::optional pose = document.scene().pose().value_or(Pose{});
    pose->time = seconds;
    document.edit("Time", {pose});
}

void Player::play(Document& document, Clock::time_point now) {
    if (!(animation_length(document) > 0)) return;
    const double moment = document.scene().pose().value_or(Pose{}).time;
    document.end_gesture();
    seek(document, moment);
    run_ = Run{document.id(), document.history().position(), now, moment};
}

void Player::advance(Document& document, Clock::time_point now) {
    if (run_ && (run_->document != document.id() || run_->step != document.history().position())) stop();
    if (!run_) return;
    const double moment = run_->first_moment + std::chrono::duration<double>(now - run_->start).count();
    const Pose pose = document.scene().pose().value_or(Pose{});
    const double framed = std::floor(std::fmod(moment, animation_length(document)) * pose.fps) / pose.fps;
    if (framed != pose.time) seek(document, framed);
    run_->step = document.history().position();
}

} // namespace angara::viewer
