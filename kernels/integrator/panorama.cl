// Cameras that see around them. Directions are in the camera's space: right, up and forward. Places run from (0, 0) at
// the frame's top left to (1, 1).
#pragma once

#include "scene.cl"

/// The width and height of a fisheye's frame, in units in which a point lies at its angle from the axis (equidistant),
/// or at that angle's chord (equisolid). `height` is the view's, and 0 where the circle fills the frame.
INLINE float2 fisheye_extent(uint projection, float rim, float height, float aspect) {
    if (projection == PROJECTION_EQUIDISTANT) return 2.0f * rim;
    return height > 0.0f ? (float2)(aspect, 1.0f) * height : (float2)(4.0f * circle_point(rim * (0.25f * INV_PI)).y);
}

/// `span` is `CameraRecord::panorama`. Beyond a fisheye's rim, it points straight back.
INLINE float3 panorama_direction(uint projection, float4 span, float2 extent, float2 place) {
    if (projection == PROJECTION_EQUIRECTANGULAR) {
        const float turns = span.x + span.y * place.x;
        const float2 around = -circle_point(turns - floor(turns)), down = circle_point(span.z + span.w * place.y);
        return (float3)(around.y * down.y, down.x, around.x * down.y);
    }
    const float2 point = (place - 0.5f) * (float2)(1.0f, -1.0f) * extent;
    const float radius = length(point);
    const float angle = projection == PROJECTION_EQUIDISTANT ? radius : 2.0f * asin(fmin(0.5f * radius, 1.0f));
    if (angle > span.x) return (float3)(0.0f, 0.0f, -1.0f);
    const float2 turn = circle_point(angle * (0.5f * INV_PI));
    return (float3)(point * (turn.y / fmax(radius, FLT_MIN)), turn.x);
}

/// The reverse, but for an offset: in frames from the middle, with Y up.
INLINE float2 panorama_place(uint projection, float4 span, float2 extent, float3 direction) {
    if (projection == PROJECTION_EQUIRECTANGULAR)
        return atan2pi(direction.xy, (float2)(direction.z, length(direction.xz))) * (0.5f / span.yw);
    const float across = length(direction.xy), angle = atan2(across, direction.z);
    const float radius = projection == PROJECTION_EQUIDISTANT ? angle : 2.0f * sin(0.5f * angle);
    return direction.xy * (radius / fmax(across, FLT_MIN)) / extent;
}

/// About the radians that the frame's height spans.
INLINE float panorama_height(__constant CameraRecord* camera) {
    return camera->projection == PROJECTION_EQUIRECTANGULAR ? 2.0f * PI * fabs(camera->panorama.w)
                                                            : 2.0f * camera->panorama.x;
}
