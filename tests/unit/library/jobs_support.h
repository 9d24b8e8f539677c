#pragma once

#include "unit/library/library_support.h"

namespace angara::test {

inline const RenderSettings endless{.width = 128, .height = 128, .samples = RenderSettings::max_samples};

inline Session& shared_session() {
    static Session session;
    return session;
}

inline std::vector<float> red_of(const Image& image) { return {image.channel("R").begin(), image.channel("R").end()}; }

inline Mesh sail() { return Mesh{{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .triangles = {{0, 1, 2}}}}; }

inline Scene plain_sky(float radiance) {
    Scene scene;
    scene.set_sky(Sky{.color = {radiance, radiance, radiance}});
    return scene;
}

/// Its pixels differ from one sample to the next.
inline Scene noisy_scene() {
    Scene scene;
    scene.set_sky(Sky::studio());
    scene.add_mesh("sail", sail(), scene.add_material("cloth", Material{}));
    return scene;
}

} // namespace angara::test
