#pragma once

#include <memory>

#include "angara/error.h"
#include "render/renderer.h"

namespace angara::engine {

/// What `Renderer::render` throws where a frame is sampled and its denoiser fails.
class DenoiserError : public Error {
public:
    DenoiserError(const Error& cause, RenderResult noisy)
        : Error(cause), noisy_(std::make_shared<RenderResult>(std::move(noisy))) {}

    /// Its image still has the guides.
    RenderResult& noisy() const { return *noisy_; }

private:
    std::shared_ptr<RenderResult> noisy_;
};

} // namespace angara::engine
