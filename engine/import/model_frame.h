#pragma once

#include "import/source_file.h"

namespace angara::engine {

/// What a model's file says about its own space.
struct StatedFrame {
    bool up = false, unit = false;
};

/// The part of the way to metres with Y up that the file leaves to `--up` and `--scale`. Warns of either option where
/// the file has its own answer.
inline dmat4 unstated_frame(const SourceFile& source, const StatedFrame& stated = {}) {
    const ImportOptions& options = source.options();
    const std::string name = source.path().string();
    if (options.up && stated.up) options.log.warn("{} states its up axis, so --up is not applied to it", name);
    if (options.scale && stated.unit) options.log.warn("{} states its unit, so --scale is not applied to it", name);

    const double s = stated.unit ? 1 : options.scale.value_or(1);
    switch (stated.up ? Axis::y : options.up.value_or(Axis::y)) {
    case Axis::x: return dmat4{glm::dmat3{0, s, 0, -s, 0, 0, 0, 0, s}};
    case Axis::z: return dmat4{glm::dmat3{s, 0, 0, 0, 0, -s, 0, s, 0}};
    case Axis::y: break;
    }
    return dmat4{glm::dmat3{s}};
}

/// For a reader that used to leave a model's distance from the origin in its vertices.
inline void note_recentring(const SourceFile& source) {
    source.note_correction(1, "a model that lies far from the origin now keeps its detail");
}

} // namespace angara::engine
