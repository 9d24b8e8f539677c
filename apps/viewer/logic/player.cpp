#include "viewer/logic/player.h"

#include <algorithm>
#include <cmath>

namespace angara::viewer {

double animation_end(const Document& document) {
    const std::string chosen = document.pose().animation;
    const std::vector<AnimationDescription>& all = document.catalogue().animations;
    // What is no animation's name is a place in the list.
    const bool is_name = std::ranges::count(all, chosen, &AnimationDescription::name) > 0;
    double end = document.start_time();
    for (std::size_t place = 0; place < all.size(); ++place) {
        const std::string name = is_name ? all[place].name : std::to_string(place);
        if (chosen.empty() ? all[place].is_default : name == chosen) end = std::max(end, all[place].duration);
    }
    return end;
}

void seek(Document& document, double seconds) {
    std::optional pose = document.pose();
    pose->time = seconds;
    document.edit("Time", {pose});
}

void Player::play(Document& document, Clock::time_point now) {
    if (!(animation_end(document) > document.start_time())) return;
    const double moment = std::max(document.pose().time, document.start_time());
    document.end_gesture();
    seek(document, moment);
    run_ = Run{document.id(), document.history().position(), now, moment};
}

void Player::advance(Document& document, Clock::time_point now) {
    if (run_ && (run_->document != document.id() || run_->step != document.history().position())) stop();
    if (!run_) return;
    const double moment = run_->first_moment + std::chrono::duration<double>(now - run_->start).count();
    const Pose pose = document.pose();
    const double start = document.start_time(), played = std::fmod(moment - start, animation_end(document) - start);
    const double framed = start + std::floor(played * pose.fps) / pose.fps;
    if (framed != pose.time) seek(document, framed);
    run_->step = document.history().position();
}

} // namespace angara::viewer
