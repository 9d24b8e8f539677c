// Volumes in the planes. Each kernel leaves what it finds in the idle pool, for the kernel that fills the planes.
#pragma once

#include "aov/motion.cl"
#include "integrator/clipping.cl"
#include "volume/collision.cl"
#include "volume/tracking.cl"

/// After `camera_sample`: puts a collision, with the volume's colour, in the place of a hit that the ray does not
/// reach.
PLANE_KERNEL(camera_sample_volumes) {
    const uint queued = get_global_id(0);
    if (queued >= pass->pixel_count) return;
    const Pool pool = THIS_POOL;
    const Pixel pixel = THIS_PIXEL;
    const Scene scene = PIXEL_SCENE;
    const float3 direction = pool.direction[queued].xyz;
    VolumeRay ray = {pool.origin[queued].xyz, direction, clipped_span(&scene, direction).x,
                     load_hit(&pool, queued).distance, RAY_CAMERA};
    const uint index = first_collision(&scene, &ray, pixel_sampler(&pixel), light_set(0));
    if (index == NO_INDEX) return;
    const Volume volume = volume_at(&scene, index);
    const float3 color = input_value(&scene, volume, &volume->color, collision_point(&scene, volume, &ray));
    store_collision(&pool, queued, ray.far, COLLISION_SCATTERS, color, 0.0f);
    if (is_wanted(&pixel, AOV_cryptomatte))
        *(__global uint*)plane_value(&pixel, pass->first_scratch + pass->ray) = volume->surface;
}

/// Where the ray has lost half of its light, or INFINITY. It takes two samples for each voxel, and no chances.
INLINE float half_opaque_distance(const Scene* scene, Volume volume, const LatticeRay* ray) {
    __global const uint4* density = scene->lookup + volume->density;
    const float spacing = 0.5f / (VOLUME_CELL * length(ray->direction));
    float depth = M_LN2_F;
#pragma unroll 1
    for (float distance = 0.0f; distance < ray->length;) {
        const Stretch stretch = stretch_from(density, ray, distance);
        const float end = stretch.cell.low < stretch.cell.high ? fmin(distance + spacing, stretch.end) : stretch.end;
        const float3 middle = ray->origin + 0.5f * (distance + end) * ray->direction;
        const float extinction = volume->to_bound * field_value(density, ray->cells, middle);
        if (extinction * (end - distance) > depth) return distance + depth / extinction;
        depth -= extinction * (end - distance);
        distance = end;
    }
    return INFINITY;
}

INLINE float4 volume_motion_vectors(const Scene* scene, __constant Frame* frame, Volume volume, float3 point) {
    __constant MotionLayout* layout = &scene->layout->motion;
    if (layout->frame_cameras == NO_INDEX) return 0.0f;
    __global const CameraRecord* cameras = ARENA(CameraRecord, scene->lookup, layout->frame_cameras);
    __global const SurfaceMotion* motion = ARENA(SurfaceMotion, scene->lookup, layout->surfaces) + volume->surface;
    const float3 own = transform_point(load_affine(volume->to_surface), point);
    float2 seen[3];
#pragma unroll 1
    for (uint which = 0; which < 3; ++which) {
        const uint rows = which == 0 ? NO_INDEX : motion->transforms[which - 1];
        const float3 then =
            rows == NO_INDEX ? point : transform_point(load_affine(ARENA(float4, scene->lookup, rows)), own);
        seen[which] = project(frame, cameras + which, (float4)(then, 1.0f));
    }
    return vectors_between(frame, cameras, seen);
}

/// Before `centre_planes`: finds the nearest volume that is half opaque by itself. `collision` gets its distance in x,
/// which is infinite without one, and its surface in y; `volume_light` gets its motion vectors.
PLANE_KERNEL(centre_volumes) {
    const uint queued = get_global_id(0);
    if (queued >= pass->pixel_count) return;
    const Pool pool = THIS_POOL;
    const Scene scene = THIS_SCENE;
    const Pixel pixel = THIS_PIXEL;
    float3 origin, direction;
    camera_ray(&scene, frame, convert_float2(frame_position(&pixel)) + 0.5f, (float2)(0.0f), &origin, &direction);
    const float2 span = clipped_span(&scene, direction);
    VolumeRay ray = {origin, direction, span.x, span.y, RAY_CAMERA};
    uint nearest = NO_INDEX, node = 0;
#pragma unroll 1
    for (uint index; (index = next_volume(&scene, &ray, &node)) != NO_INDEX;) {
        const LatticeRay inside = lattice_ray(&scene, volume_at(&scene, index), &ray);
        const float distance = inside.start + half_opaque_distance(&scene, volume_at(&scene, index), &inside);
        if (distance < ray.far) ray.far = distance, nearest = index;
    }
    pool.collision[queued] = INFINITY;
    if (nearest == NO_INDEX) return;
    const Volume volume = volume_at(&scene, nearest);
    pool.collision[queued] = (float4)(ray.far, as_float(volume->surface), 0.0f, 0.0f);
    pool.volume_light[queued] = volume_motion_vectors(&scene, frame, volume, origin + ray.far * direction);
}

/// Before `shadow_guides`: `collision` gets in x how much of the guide's light sample crosses the volumes.
PLANE_KERNEL(shadow_guides_volumes) {
    const uint queued = get_global_id(0);
    if (queued >= pass->pixel_count) return;
    const Pool pool = THIS_POOL;
    const Pixel pixel = THIS_PIXEL;
    const Scene scene = PIXEL_SCENE;
    const float4 origin = pool.shadow_origin[queued];
    if (!(origin.w > 0.0f)) return;
    const uint key = sample_key(pixel_sampler(&pixel), light_set(0));
    pool.collision[queued].x =
        luminance(volume_transmittance(&scene, origin.xyz, pool.shadow_direction[queued].xyz, 0.0f, origin.w, key));
}
