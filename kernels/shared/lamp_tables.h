// What makes a lamp's emission vary with direction and place. Offsets are into the lights' arena.
#pragma once

#include "shared/types.h"

SHARED_BEGIN

/// Radians by which rounding may put a direction beyond the first or last angle of a profile.
#define PROFILE_ANGLE_SLACK 1e-5f

/// An IES profile with a peak of 1. The members are those of engine/scene/ies_profile.h.
typedef struct {
    float4 pole, meridian, east;
    uint polar_count, longitude_count;
    /// Floats: the polar angles, then the longitudes.
    uint angles;
    /// Floats: for each longitude, one for each polar angle.
    uint values;
} LampProfile;

typedef struct {
    uint width, height;
    /// As in SkyLayout.
    uint texels;
} LampImage;

SHARED_END
