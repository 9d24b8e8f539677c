// The scale and the levels of a film's sums. They follow from the scene's lights alone, so every crop and every range
// of samples of a picture has the same.
#pragma once

namespace angara::engine {

struct CompiledScene;

/// Beyond these, a scaled sample would be too small for a float.
inline constexpr int most_finer_levels = 5;

/// The power of two by which samples are multiplied on their way into the sums of level 0.
float film_scale(const CompiledScene& scene);

/// How many further levels of sums its dim light needs. An ordinary scene needs none.
int finer_levels(const CompiledScene& scene);

/// Whether some light would be clipped if the scale followed `CompiledScene::brightest` alone.
bool has_outlying_peak(const CompiledScene& scene);

} // namespace angara::engine
