#include <algorithm>

#include "library/image_state.h"
#include "library/options.h"
#include "library/session_state.h"
#include "library/staging.h"

namespace angara {

using namespace detail;

namespace {

/// A longer wait would overflow the clock's count of nanoseconds.
std::chrono::milliseconds bounded(std::chrono::milliseconds timeout) {
    return std::clamp<std::chrono::milliseconds>(timeout, {}, std::chrono::years{100});
}

std::function<void()> without_exceptions(const std::function<void()>& callback) {
    if (!callback) return {};
    return [callback] {
        try {
            callback();
        } catch (...) {
            return;
        }
    };
}

Image image_of(const engine::LivePicture& picture) {
    return Access::make<Image>(ImageState{picture.image, picture.samples, picture.output});
}

} // namespace

SessionState::SessionState(const SessionOptions& chosen)
    : options(to_engine(chosen.renderer)), mode(chosen.mode), controller(options.log),
      live(options, without_exceptions(chosen.changed),
           checked_enum<SessionMode>("mode of a session", mode, SessionMode::display)) {}

Session::Session(const SessionOptions& options)
    : state_(guarded([&] { return std::make_unique<SessionState>(options); })) {}
Session::~Session() = default;
Session::Session(Session&&) noexcept = default;
Session& Session::operator=(Session&&) noexcept = default;

void Session::update(const Scene& scene, const RenderSettings& settings) {
    SessionState& state = Access::state(*this);
    const std::lock_guard building{state.controller_mutex};
    engine::LiveFrame frame =
        guarded([&] { return compile_still(scene, settings, state.controller, state.options.log, &state.stager); });
    const std::lock_guard lock{state.frame_mutex};
    state.frame = std::move(frame);
}

std::uint64_t Session::start(bool moving) {
    SessionState& state = Access::state(*this);
    const std::lock_guard lock{state.frame_mutex};
    if (!state.frame) refuse("the session has no scene; call update first");
    state.is_used = true;
    const std::uint64_t number = state.live.restart(*state.frame, moving);
    if (state.mode == SessionMode::interactive)
        state.live.set_look({.denoise = state.frame->settings.denoiser.has_value()});
    return number;
}

void Session::cancel() {
    SessionState& state = Access::state(*this);
    ++state.cancellations;
    state.live.cancel();
}

std::optional<Image> Session::wait() {
    const auto picture = guarded([&] { return Access::state(*this).live.result(); });
    return picture ? std::optional{image_of(*picture)} : std::nullopt;
}

bool Session::wait_for(std::chrono::milliseconds timeout) {
    return Access::state(*this).live.wait_until_idle(bounded(timeout));
}

std::optional<Snapshot> Session::snapshot() const {
    const auto picture = Access::state(*this).live.picture();
    if (!picture || !picture->image) return std::nullopt;
    return Snapshot{image_of(*picture), picture->revision, picture->reduction, picture->converged};
}

Progress Session::progress() const { return Access::state(*this).live.progress(); }

void Session::wait_for_devices() {
    guarded([&] { Access::state(*this).live.renderer(); });
}

void Session::warm_cache(const Scene* scene) {
    SessionState& state = Access::state(*this);
    guarded([&] {
        std::shared_ptr<const engine::CompiledScene> compiled;
        if (scene != nullptr) {
            engine::SceneController controller{state.options.log};
            compiled = compile_still(*scene, scene->settings(), controller, state.options.log).scene;
        }
        state.renderer().warm(compiled);
    });
}

bool Session::finish_compiling(std::chrono::milliseconds timeout) {
    SessionState& state = Access::state(*this);
    return !state.is_used || guarded([&] { return state.renderer().finish_compiling(bounded(timeout)); });
}

} // namespace angara
