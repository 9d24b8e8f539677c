// The properties of the surface that a camera sample meets. A sample that meets none counts as 0.
#pragma once

#include "aov/planes.cl"
#include "bsdf/hair.cl"
#include "integrator/camera.cl"
#include "material/evaluate.cl"
#include "volume/collision.cl"

typedef struct {
    __constant Frame* frame;
    Hit hit;
    float3 direction;
    SurfacePoint point;
    Basis tangent_space;
    MaterialValues values;
    /// -1 where the camera sees the back.
    float side;
} SurfaceSample;

INLINE float3 aov_normal(const SurfaceSample* at) {
    return at->side * unit_or(to_world(at->tangent_space, at->values.normal), at->point.normal);
}

INLINE float3 aov_view_normal(const SurfaceSample* at) {
    __constant CameraRecord* camera = &at->frame->scene.camera;
    const Basis view = {camera->right.xyz, camera->up.xyz, -camera->forward.xyz};
    return to_local(view, aov_normal(at));
}

INLINE float3 aov_geometric_normal(const SurfaceSample* at) { return at->side * at->point.geometric_normal; }
INLINE float3 aov_tangent(const SurfaceSample* at) { return at->tangent_space.x; }
INLINE float3 aov_bitangent(const SurfaceSample* at) { return at->tangent_space.y; }
INLINE float3 aov_position(const SurfaceSample* at) {
    return at->point.position + at->frame->scene.geometry.origin.xyz;
}
INLINE float3 aov_albedo(const SurfaceSample* at) {
    return mix(saturate3(at->values.base_color), hair_albedo(&at->values), saturate(at->values.hair));
}
INLINE float3 aov_uv(const SurfaceSample* at) { return (float3)(at->point.coordinates.uv0, 0.0f); }
INLINE float3 aov_roughness(const SurfaceSample* at) {
    return mix(saturate(at->values.roughness), saturate(at->values.hair_roughness), saturate(at->values.hair));
}
INLINE float3 aov_opacity(const SurfaceSample* at) { return 1.0f; }

/// The dielectric's reflectance towards the camera, by Schlick's formula.
INLINE float3 dielectric_reflectance(const SurfaceSample* at) {
    const MaterialValues* values = &at->values;
    const float3 head_on = saturate3(sqr((values->ior - 1.0f) / (values->ior + 1.0f)) * values->specular_color);
    const float slant = saturate(1.0f + dot(aov_normal(at), at->direction));
    return saturate(values->specular) * mix(head_on, (float3)(1.0f), sqr(sqr(slant)) * slant);
}

/// The share of the light that gets beneath the reflection.
INLINE float entering_share(const SurfaceSample* at) {
    const float layered = (1.0f - saturate(at->values.metallic)) * (1.0f - saturate(at->values.hair));
    return layered * (1.0f - max3(dielectric_reflectance(at)));
}

INLINE float3 aov_diffuse_color(const SurfaceSample* at) {
    const float opaque =
        (1.0f - saturate(at->values.transmission)) * (1.0f - saturate(at->values.diffuse_transmission));
    return saturate3(at->values.base_color) * (entering_share(at) * opaque);
}
INLINE float3 aov_specular_color(const SurfaceSample* at) {
    const float3 layered =
        mix(dielectric_reflectance(at), saturate3(at->values.base_color), saturate(at->values.metallic));
    return mix(layered, hair_albedo(&at->values), saturate(at->values.hair));
}
INLINE float3 aov_transmission_color(const SurfaceSample* at) {
    const float3 translucent =
        saturate(at->values.diffuse_transmission) * saturate3(at->values.diffuse_transmission_color);
    return entering_share(at) * mix(translucent, saturate3(at->values.base_color), saturate(at->values.transmission));
}

/// 1 within half a pixel of the triangle's edges, as the camera sees them.
INLINE float3 aov_wireframe(const SurfaceSample* at) {
    if (is_round(at->point.surface)) return 0.0f;
    __constant CameraRecord* camera = &at->frame->scene.camera;
    const float depth = at->hit.distance * depth_share(camera, at->direction);
    const float height = view_height(at->frame, camera->height, camera->fit);
    const float frame_height = camera->projection == PROJECTION_PERSPECTIVE    ? depth * height
                               : camera->projection == PROJECTION_ORTHOGRAPHIC ? height
                                                                               : depth * panorama_height(camera);
    const float3 b = cross(at->point.edge_b, at->direction), c = cross(at->point.edge_c, at->direction);
    const float3 opposite_edges = (float3)(approx_length(b - c), approx_length(c), approx_length(b));
    const float3 weights = (float3)(1.0f - at->hit.weights.x - at->hit.weights.y, at->hit.weights);
    const float nearest = fabs(dot(b, at->point.edge_c)) * min3(weights / opposite_edges);
    return nearest * at->frame->height < 0.5f * frame_height ? 1.0f : 0.0f;
}

INLINE void add_sample(const Pixel* pixel, uint aov, float3 value) {
    const uint first = pixel->frame->aovs.first[aov], count = pixel->frame->aovs.count[aov];
    add_to_mean(pixel, first, value.x, pixel->pass->few_rays);
    if (count > 1) add_to_mean(pixel, first + 1, value.y, pixel->pass->few_rays);
    if (count > 2) add_to_mean(pixel, first + 2, value.z, pixel->pass->few_rays);
}

/// A collision in a volume counts as a rough speck that faces the camera.
INLINE void face_camera(const Pool* pool, uint queued, SurfaceSample* at) {
    at->point.position = pool->origin[queued].xyz + at->hit.distance * at->direction;
    at->point.normal = at->point.geometric_normal = -at->direction;
    at->tangent_space = basis_around(-at->direction);
    at->values.base_color = pool->collision[queued].xyz;
    at->values.roughness = at->side = 1.0f;
}

PLANE_KERNEL(surface_planes) {
    const uint queued = get_global_id(0);
    if (queued >= pass->pixel_count) return;
    const Pool pool = THIS_POOL;
    const Pixel pixel = THIS_PIXEL;
    const Scene scene = PIXEL_SCENE;

    SurfaceSample at = {frame, load_hit(&pool, queued), pool.direction[queued].xyz};
    const bool met = at.hit.leaf != NO_INDEX || is_collision(at.hit);
    if (is_collision(at.hit)) {
        face_camera(&pool, queued, &at);
    } else if (met) {
        at.point = surface_point(&scene, at.hit);
        at.tangent_space = tangent_space(&scene, at.hit, &at.point);
        at.values = material_values(&scene, at.point.material, &at.point.coordinates, pool.graph_values + queued,
                                    frame->capacity);
        at.side = dot(at.point.geometric_normal, at.direction) < 0.0f ? 1.0f : -1.0f;
    }
#define ADD_AOV(identifier, name, channels, view)                                                                      \
    if (is_wanted(&pixel, AOV_##identifier)) add_sample(&pixel, AOV_##identifier, met ? aov_##identifier(&at) : 0.0f);
    SURFACE_AOVS(ADD_AOV)
}
