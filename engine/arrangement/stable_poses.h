// How a rigid body comes to rest on a plane, after Goldberg et al. 1999, "Part Pose Statistics". It first touches with
// a face of its hull, which is as likely as the solid angle that the face has from the centre of mass. It then topples
// slowly from face to face, until the centre of mass lies above one.
#pragma once

#include "arrangement/convex_hull.h"

namespace angara::engine::arrangement {

struct StablePose {
    /// The unit direction in the body's space that points at the ground, and how far the body reaches along it.
    dvec3 down{0, -1, 0};
    double depth = 0;
    double probability = 1;
};

/// At least one, and at most 96, which for a round body are a fair sample. The probabilities sum to 1. Poses that tip
/// over at about 5 degrees are left out, since a body that falls has too much speed to stay in them.
std::vector<StablePose> stable_poses(const PointCloud& cloud, const dvec3& centre_of_mass);

} // namespace angara::engine::arrangement
