#pragma once

#include "guiding/generation.cl"
#include "integrator/clipping.cl"
#include "integrator/plan.cl"
#include "shared/film.h"

/// Starts a path for each ticket that `plan` handed out. Neighbouring tickets are samples of one pixel, whose camera
/// rays traverse the BVH together.
KERNEL(generate) {
    const uint fresh = get_global_id(0);
    if (fresh >= counters->fresh_rays) return;
    const Pool pool = THIS_POOL;

    const uint ticket = counters->first_fresh_ticket + fresh;
    const UnitRecord unit = work->units[find_unit(work, counters->first_fresh_unit, ticket) % WORK_RING];
    const uint within = ticket - unit.first_ticket;
    const uint entry = unit.first_pixel + within / unit.sample_count;
    const uint pixel = work->listed ? pixel_list[entry] : entry;
    const PixelPosition position = pixel_position(pixel, frame->window_width, frame->window_height);
    const uint x = frame->window_x + position.x, y = frame->window_y + position.y;

    Path path;
    path.slot = pool.free_slots[counters->first_finished + fresh];
    path.sampler = make_sampler(frame->seed, y * frame->width + x, unit.first_sample + within % unit.sample_count);
    const float4 u = sample_set(path.sampler, CAMERA_SET);
    const float2 raster = (float2)(x, y) + (0.5f + (float2)(filter_offset(work, u.x), filter_offset(work, u.y)));
    const Scene scene = SCENE_AT(sample_time(path.sampler));
    camera_ray(&scene, frame, raster, u.zw, &path.origin, &path.direction);
    path.throughput = is_beyond_rim(&scene, path.direction) ? 0.0f : 1.0f;
    path.pdf = 0.0f;
    path.state = PATH_FROM_CAMERA;
    path.receiver_normal = NO_DIRECTION;
    path.radiance_scale = 1.0f;
    path.importance = pixel_importance(guiding, frame, path.sampler.sample, x, y);
    clip_path(&pool, &scene, &path);

    const ulong solids = upsample(frame->scene.camera.solids[1], frame->scene.camera.solids[0]);
    if (solids != 0) path.state |= PATH_IN_SOLID;
    const PathSlot slot = {(float4)(0.0f), pixel | (is_in_second_half(path.sampler.sample) ? PIXEL_SECOND_HALF : 0),
                           sample_key(path.sampler, CAMERA_SET), solids};
    pool.slots[path.slot] = slot;
    store_path(&pool, counters->copy * frame->capacity + counters->rays - counters->fresh_rays + fresh, &path);
}
