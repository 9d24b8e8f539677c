// How wide a ray is where it meets a surface, for choosing among mip maps.
//
// Paths carry no differentials. A ray counts as wide as a pixel is at that point, as if the camera saw it directly; and
// after a rough bounce, as a thin cone within the lobe that it came from.
#pragma once

#include "geometry/coordinates.cl"
#include "integrator/camera.cl"

#ifdef TEXTURE_TABLES
/// The pixel filter blurs too, so a footprint is only this share of a pixel.
#define FOOTPRINT_PIXELS 0.5f

/// In metres, across its narrower side.
INLINE float pixel_width_at(const Scene* scene, float3 position) {
    __constant Frame* frame = frame_of(scene);
    __constant CameraRecord* camera = &scene->layout->camera;
    const float3 offset = position - camera->position.xyz;
    const float distance = approx_length(offset);
    if (IS_PANORAMA(camera)) return distance * panorama_height(camera) / frame->height;
    const float width = view_height(frame, camera->height, camera->fit) / frame->height;
    if (camera->projection == PROJECTION_ORTHOGRAPHIC) return width;
    return width * distance * fmax(sqr(approx_divide(dot(offset, camera->forward.xyz), distance)), 0.25f);
}

/// `first` and `second` are how the UV sets change along the edges, as `uv_edges` gives them.
INLINE void set_footprint(Coordinates* at, const Scene* scene, float3 position, float3 edge_b, float3 edge_c,
                          float4 first, float4 second) {
    // In the triangle's plane, with x along the first edge.
    const float b = approx_length(edge_b), c_x = approx_divide(dot(edge_c, edge_b), b);
    const float c_y = approx_divide(approx_length(cross(edge_b, edge_c)), b);
    const float4 by_x = (float4)(first.xy, second.xy) * approx_recip(b);
    const float4 by_y = ((float4)(first.zw, second.zw) - by_x * c_x) * approx_recip(c_y);
    at->uv0_rates = (float4)(by_x.xy, by_y.xy);
    at->uv1_rates = (float4)(by_x.zw, by_y.zw);
    at->footprint = FOOTPRINT_PIXELS * pixel_width_at(scene, position);
}
#endif

/// As `sample_texture` takes it.
INLINE float4 uv_footprint(const Coordinates* at, bool second_set) {
#ifdef TEXTURE_TABLES
    return at->footprint * (second_set ? at->uv1_rates : at->uv0_rates);
#else
    return 0.0f;
#endif
}

/// For a ray that has come `distance` in a direction of this `pdf`, which is 0 unless it left a rough surface.
INLINE void widen_footprint(Coordinates* at, __global const MaterialRecord* material, float distance, float pdf) {
#ifdef TEXTURE_TABLES
    // The light samples that cross clear glass must find the texels that paths do.
    if (pdf > 0.0f && !(material->flags & MATERIAL_PASSES_SAMPLES))
        at->footprint = fmax(at->footprint, distance * approx_rsqrt(pdf) * (1.0f / 128.0f));
#endif
}
