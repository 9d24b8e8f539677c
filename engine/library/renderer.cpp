#include "angara/renderer.h"

#include <atomic>

#include "angara/session.h"
#include "library/access.h"

namespace angara {

using namespace detail;

struct detail::RendererState {
    explicit RendererState(const RendererOptions& options) : session({options, SessionMode::final_image}) {}

    Session session;
    std::atomic<bool> is_busy = false;
};

namespace {

/// Holds a renderer for one frame. A mutex would hang a progress callback that renders.
class Turn {
public:
    explicit Turn(std::atomic<bool>& is_busy) : is_busy_(is_busy) {
        if (is_busy_.exchange(true)) refuse("the renderer is busy with another frame; wait, or make a second one");
    }
    ~Turn() { is_busy_ = false; }
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;

private:
    std::atomic<bool>& is_busy_;
};

/// Reports until the frame has ended, and once more. Returns false where `progress` cancelled.
bool follow(Session& session, const ProgressCallback& progress) {
    for (bool has_ended = false; !has_ended;) {
        has_ended = session.wait_for(std::chrono::milliseconds{50});
        if (!progress(session.progress())) return false;
    }
    return true;
}

void abandon(Session& session) {
    session.cancel();
    session.wait_for(std::chrono::milliseconds::max());
}

} // namespace

Renderer::Renderer(const RendererOptions& options) : state_(std::make_unique<RendererState>(options)) {
    state_->session.wait_for_devices();
}

Renderer::~Renderer() = default;
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;

std::optional<Image> Renderer::render(const Scene& scene, const RenderSettings& settings,
                                      const ProgressCallback& progress) {
    RendererState& state = Access::state(*this);
    const Turn turn{state.is_busy};
    Session& session = state.session;
    session.update(scene, settings);
    session.start();
    try {
        if (!progress || follow(session, progress)) return session.wait();
    } catch (...) {
        abandon(session);
        throw;
    }
    abandon(session);
    return std::nullopt;
}

} // namespace angara
