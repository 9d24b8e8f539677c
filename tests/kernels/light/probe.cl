// Runs the lights' functions on lists of queries. The structs are those of probe.h.
#include "light/lights.cl"

typedef struct {
    float4 position, normal;
    /// Random numbers; or a direction, and how far the ray goes.
    float4 ray;
    uint emitter, from_camera;
    float bsdf_pdf, unused;
} Query;

typedef struct {
    float4 wi, radiance;
    float2 barycentrics;
    float distance, pdf;
    uint is_delta, instance, triangle, group;
} Sampled;

struct EmissionSum {
    float4 radiance, weighted;
    float pdf, distance;
    uint count, group;
};

/// `weighted.w` brings the pdf of the ray's direction.
INLINE void add_emission(EmissionSum* emission, float3 radiance, float light_pdf, uint group, float distance) {
    emission->radiance.xyz += radiance;
    emission->weighted.xyz += radiance * emission->weighted.w / (emission->weighted.w + light_pdf);
    emission->pdf += light_pdf;
    emission->distance = distance;
    emission->count += 1;
    emission->group = group;
}

#define PROBE(name, Result)                                                                                            \
    __kernel void name(__constant LightLayout* layout, __global const uint4* arena, __constant SkyLayout* sky_layout,  \
                       __global const uint4* sky, __global const Query* queries, __global Result* results)

#define READ_QUERY                                                                                                     \
    const Lights lights = {layout, arena, sky_layout, sky};                                                            \
    const Query query = queries[get_global_id(0)];                                                                     \
    const LightReceiver receiver = {query.position.xyz, query.normal.xyz}

PROBE(sample_lights, Sampled) {
    READ_QUERY;
    const LightSample s = light_sample(&lights, receiver, query.ray.xyz);
    const Sampled result = {(float4)(s.wi, 0.0f),
                            (float4)(s.radiance, 0.0f),
                            s.barycentrics,
                            s.distance,
                            s.pdf,
                            s.is_delta,
                            s.instance,
                            s.triangle,
                            s.group};
    results[get_global_id(0)] = result;
}

PROBE(meet_lights, EmissionSum) {
    READ_QUERY;
    EmissionSum emission = {.weighted = (float4)(0.0f, 0.0f, 0.0f, query.bsdf_pdf)};
    if (query.emitter != NO_INDEX) {
        const float pdf = triangle_light_pdf(&lights, receiver, query.emitter, query.ray.xyz, query.ray.w);
        add_emission(&emission, 1.0f, pdf, 0, query.ray.w);
    } else {
#ifdef LAMP_SHAPES
        intersect_lamps(&lights, receiver, receiver.position, query.ray.xyz, query.ray.w, true, query.from_camera,
                        &emission);
#endif
        if (query.ray.w == INFINITY)
            intersect_distant_lights(&lights, receiver, query.ray.xyz, true, query.from_camera, &emission);
    }
    results[get_global_id(0)] = emission;
}

/// One work-item for each leaf, for the first query's receiver.
PROBE(leaf_probabilities, float) {
    const Lights lights = {layout, arena, sky_layout, sky};
    const LightReceiver receiver = {queries->position.xyz, queries->normal.xyz};
    const uint leaf = get_global_id(0);
    results[leaf] = light_tree_probability(&lights, receiver, light_tree_root(&lights, receiver), leaf);
}

__kernel void struct_sizes(__global uint* sizes) {
    if (get_global_id(0) > 0) return;
    sizes[0] = sizeof(SkyLayout);
    sizes[1] = sizeof(SunLight);
    sizes[2] = sizeof(TriangleLight);
    sizes[3] = sizeof(Lamp);
    sizes[4] = sizeof(LightNode);
    sizes[5] = sizeof(LightLayout);
}
