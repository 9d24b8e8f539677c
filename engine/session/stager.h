#pragma once

#include "session/shot.h"

namespace angara::engine {

/// Makes the stills of a scene that is being edited: each is frame 0 of its `Sequence`. It keeps its memory, and does
/// not search the whole model for the framing and the ground while the points that decide them stay the same.
class Stager {
public:
    /// The result is posed and aimed, and lives until the next call. Throws an input error.
    Shot& show(const Shot& model, const Staging& staging, const RenderSettings& settings, const Log& log);

private:
    /// What the last framing and ground followed from.
    struct Outline {
        Scene scene;
        Framing framing;
        double aspect = 1;
        Maxima maxima;
    };

    void set_up(const Shot& model, const Staging& staging, const RenderSettings& settings);
    bool aim_by_outline(Outline& outline, const Staging& staging);
    void aim_by_model(const Staging& staging);
    void reuse_ground();

    Shot shot_;
    bool lacks_ground_ = false;
    std::optional<Outline> outline_;
    std::shared_ptr<const Geometry> ground_;
};

} // namespace angara::engine
