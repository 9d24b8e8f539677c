// Next-event estimation: samples the scene's lights, and gives the pdfs that MIS needs. See
// docs/internals/light-transport.md.
#pragma once

#include "light/lamp.cl"
#include "light/sky.cl"
#include "light/sun.cl"
#include "light/tree.cl"
#include "light/triangle.cl"

/// The includer defines both. intersect_distant_lights() and intersect_lamps() call add_emission() for each light that
/// a ray meets. `light_pdf` is light_sample()'s for that direction: 0 if it never goes there, and when no pdf was asked
/// for.
typedef struct EmissionSum EmissionSum;
INLINE void add_emission(EmissionSum* emission, float3 radiance, float light_pdf, uint group, float distance);

#ifdef GRAPH_INPUTS
/// The includer defines it too. It returns whether the ray has run the sky's graph, and then gives its result.
INLINE bool find_seen_sky(const EmissionSum* emission, float3* radiance);
#endif

/// How a receiver shares its samples among the sky, the suns and the tree.
typedef struct {
    /// Probabilities.
    float sky, suns, tree;
    float suns_weight;
    LightFork root;
} LightShares;

/// Half of the samples go by estimated irradiance. The rest are shared evenly, since the brightest may be in shadow.
INLINE LightShares light_shares(const Lights* lights, LightReceiver receiver) {
    const LightFork root = light_tree_root(lights, receiver);
    const float3 weights =
        (float3)(lights->sky_layout->irradiance, suns_weight(lights, receiver), root.left + root.right);
    const float3 shines = (float3)(weights.x > 0.0f, weights.y > 0.0f, weights.z > 0.0f);
    const float3 shares = weights * approx_divide(0.5f, fmax(weights.x + weights.y + weights.z, FLT_MIN)) +
                          shines * approx_divide(0.5f, fmax(shines.x + shines.y + shines.z, 1.0f));
    const LightShares result = {shares.x, shares.y, shares.z, weights.y, root};
    return result;
}

INLINE LightSample light_tree_sample(const Lights* lights, LightReceiver receiver, LightFork root, float3 u) {
    const uint seed = as_uint(u.x) * 0x9e3779b1u + as_uint(u.y) * 0x85ebca6bu + as_uint(u.z);
    const TreeChoice choice = light_tree_choose(lights, receiver, root, u.z, seed);
    if (choice.probability == 0.0f) return no_light_sample();
    Lamp moved;
    LightSample sample = choice.is_lamp
                             ? lamp_sample(lights, lamp_at(lights, choice.index, &moved), receiver.position, u.xy)
                             : triangle_light_sample(lights, choice.index, receiver.position, u.xy);
    sample.pdf *= choice.probability;
    if (choice.is_lamp) sample.instance = choice.index;
    return sample;
}

/// u.z chooses a light and u.xy a point on it. All lie in [0, 1), and their stratification is kept.
INLINE LightSample light_sample(const Lights* lights, LightReceiver receiver, float3 u) {
    const LightShares shares = light_shares(lights, receiver);
    const float distant = shares.sky + shares.suns;
    LightSample sample = no_light_sample();
    if (shares.tree > 0.0f && u.z >= distant) {
        u.z = fmin(approx_divide(u.z - distant, shares.tree), ONE_BELOW);
        sample = light_tree_sample(lights, receiver, shares.root, u);
        sample.pdf *= shares.tree;
    } else if (shares.suns > 0.0f && u.z >= shares.sky) {
        u.z = approx_divide(u.z - shares.sky, shares.suns);
        sample = suns_sample(lights, receiver, shares.suns_weight, u);
        sample.pdf *= shares.suns;
    } else if (shares.sky > 0.0f) {
        sample = sky_sample(lights, u.xy);
        sample.pdf *= shares.sky;
    }
    return sample;
}

/// The pdf with which light_sample() finds the point of triangle `emitter` at `distance` along `wi`.
INLINE float triangle_light_pdf(const Lights* lights, LightReceiver receiver, uint emitter, float3 wi, float distance) {
    const TriangleView view = view_triangle(lights, emitter, receiver.position);
    if (!view.shines) return 0.0f;
    const float pdf = triangle_view_pdf(&view, wi, distance);
    const LightShares shares = light_shares(lights, receiver);
    return pdf * shares.tree * light_tree_probability(lights, receiver, shares.root, view.leaf);
}

/// For a ray that leaves the scene: the sky, and suns with an angle. `receiver` matters only with `need_pdf`.
/// Lights that are hidden from any of the kinds in `ray` are left out.
INLINE void intersect_distant_lights(const Lights* lights, LightReceiver receiver, float3 direction, bool need_pdf,
                                     uint ray, EmissionSum* emission) {
    LightShares shares = {0.0f};
    if (need_pdf) shares = light_shares(lights, receiver);

#ifdef GRAPH_INPUTS
    float3 seen = 0.0f;
    const bool ran_graph = find_seen_sky(emission, &seen);
#endif
    float3 radiance = lights->sky_layout->color.xyz;
    if (max3(radiance) > 0.0f) {
        float pdf = 0.0f;
        if (lights->sky_layout->width > 0) {
            const float2 point = sky_point(lights, direction);
            radiance = sky_map_radiance(lights, point);
            if (shares.sky > 0.0f) pdf = shares.sky * sky_pdf(lights, point, direction);
        }
#ifdef GRAPH_INPUTS
        // Within the sky's sun, what exceeds the map is that sun's light, for which other samples compete.
        const bool is_in_sun = lights->layout->sun_count > 0 && sun_at(lights, 0)->hidden_from & SUN_IN_SKY_GRAPH &&
                               sun_covers(lights, sun_at(lights, 0), direction);
        if (ran_graph) radiance = is_in_sun ? fmin(seen, radiance) : seen;
#endif
        add_emission(emission, radiance, pdf, lights->layout->sky_group, INFINITY);
    }

#pragma unroll 1
    for (uint i = 0; i < lights->layout->sun_count; ++i) {
        __global const SunLight* sun = sun_at(lights, i);
        if (!sun_covers(lights, sun, direction) || sun->hidden_from & ray) continue;
        const float share =
            shares.suns > 0.0f ? approx_divide(sun_weight(lights, sun, receiver), shares.suns_weight) : 0.0f;
        float3 sunlight = sun->emission.xyz;
#ifdef GRAPH_INPUTS
        if (ran_graph && sun->hidden_from & SUN_IN_SKY_GRAPH) sunlight = seen - radiance;
#endif
        add_emission(emission, sunlight, shares.suns * share * cone_pdf(sun->direction.w), sun->group, INFINITY);
    }
}

#ifdef LAMP_SHAPES

INLINE float lamp_light_pdf(const Lights* lights, LightReceiver receiver, LampPointer lamp, float3 wi) {
    const float pdf = lamp_pdf(lamp, receiver.position, wi);
    const LightShares shares = light_shares(lights, receiver);
    return pdf * shares.tree * light_tree_probability(lights, receiver, shares.root, lamp->leaf);
}

/// The lamps with a size that a ray meets within `distance`, in the tree's order. They block nothing. The receiver is
/// not at the ray's origin where glass lies between them.
INLINE void intersect_lamps(const Lights* lights, LightReceiver receiver, float3 origin, float3 direction,
                            float distance, bool need_pdf, uint ray, EmissionSum* emission) {
    if (lights->layout->node_count == 0) return;
    // A lamp that lies on a ceiling is in front of it.
    const float reach = distance * 1.00002f;
    const float3 inverse = 1.0f / copysign(fmax(fabs(direction), 1e-20f), direction);

    // A branch is twice its node's index, plus 1 for the right.
    uint stack[LIGHT_TREE_MAX_DEPTH + 1];
    stack[0] = 1;
    stack[1] = 0;
    for (int size = 2; size > 0;) {
        const uint branch = stack[--size];
        const bool right = branch & 1;
        __global const LightNode* node = light_node(lights, branch / 2);
        const uint link = right ? node->right_link : node->left_link, flags = right ? node->flags >> 16 : node->flags;
        if (!(flags & CLUSTER_SHAPES)) continue;
        if (!ray_meets_cluster(right ? &node->right : &node->left, origin, inverse, reach)) continue;
        if (!(flags & CLUSTER_LAMP)) {
            stack[size++] = 2 * link + 1;
            stack[size++] = 2 * link;
            continue;
        }
        Lamp moved;
        LampPointer lamp = lamp_at(lights, link, &moved);
        const float met = lamp_distance(lamp, need_pdf ? receiver.position : origin, origin, direction);
        if (!(met > 0.0f && met < reach) || lamp->hidden_from & ray) continue;
        float3 wi = direction;
        bool is_sampled = need_pdf;
#ifdef CLEAR_GLASS
        if (any(receiver.position != origin)) {
            const float3 point = origin + met * direction;
            wi = unit(point - receiver.position);
            is_sampled &= lamp->shape != LAMP_SPHERE || sphere_lamp_shows(lamp, receiver.position, point);
        }
#endif
        const float pdf = is_sampled ? lamp_light_pdf(lights, receiver, lamp, wi) : 0.0f;
        float2 on_panel = 0.0f;
        if (lamp->image != NO_INDEX) on_panel = panel_coordinates(lamp, origin - lamp->position.xyz + met * direction);
        add_emission(emission, lamp_radiance(lights, lamp, direction, on_panel), pdf, lamp->group, fmin(met, distance));
    }
}

#endif
