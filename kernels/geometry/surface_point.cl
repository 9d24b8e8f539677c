// Rebuilds, from a hit, the point on the surface in world space.
#pragma once

#include "geometry/coordinates.cl"
#include "geometry/hit.cl"
#include "geometry/octahedral.cl"
#include "material/footprint.cl"

typedef struct {
    __global const Surface* surface;
    __global const MaterialRecord* material;
    uint triangle;
    float3 position;
    /// From the first vertex to the others. On a curve or a point, how the position changes with the weights.
    float3 edge_b, edge_c;
    /// Unit, on the front. `normal` is interpolated from the vertices.
    float3 geometric_normal, normal;
    /// How far along the geometric normal a ray must start to be clear of rounding errors.
    float ray_offset;
    /// How far off a face may lie that its author put in the same place.
    float modelling_error;
    /// As in Hit.
    uint contact;
    /// How far the smooth surface that the normals describe lies off the front (x) and off the back (y).
    float2 bulge;
    Coordinates coordinates;
#ifdef CURVES
    /// On a curve: unit, from the strand's root to its tip.
    float3 strand_tangent;
    /// On a curve or a point: how the first of `attribute_weights` changes with the hit's.
    float span_rate;
#endif
} SurfacePoint;

/// A curve is a round tube, and its normals point away from the axis. Unless its material is passable, rays leave it
/// freely in every direction, also through the strand. Only scenes with curves or points define CURVES.
INLINE bool is_on_curve(const SurfacePoint* point) {
#ifdef CURVES
    return point->surface->flags & SURFACE_CURVES;
#else
    return false;
#endif
}

INLINE float3 normal_to_world(const Scene* scene, uint instance, float3 n) {
    if (instance == WORLD_INSTANCE) return n;
    const Affine rows = world_to_instance(scene, instance);
    return unit(rows.x.xyz * n.x + rows.y.xyz * n.y + rows.z.xyz * n.z);
}

/// A direction that is safe to normalise, whatever the size of the triangle.
INLINE float3 rescaled(float3 v) { return v * approx_recip(max3(fabs(v))); }

/// At the scene's time, in the mesh's space. `normals` are the triangle's attributes.
INLINE float3 vertex_normal(const Scene* scene, uint leaf, __global const uint* normals, uint vertex) {
#ifdef MOTION_BLUR
    // A light sample has no leaf, and never lies on a triangle with keys.
    const uint flags = leaf != NO_INDEX ? pair_of(scene, leaf)->flags : 0, second = leaf & 1;
    if (flags & PAIR_SPECIAL) {
        float share;
        const uint key = (leaf >> 1) + 1 + key_before(leaf_steps(flags), scene->time, &share);
        __global const PairKey* keys = (__global const PairKey*)geometry_block(scene, key);
        const uint corner = (2 * second + ((flags >> (PAIR_TURNS + 2 * second) & 3) + vertex) % 3) % 4;
        const float3 before = decode_direction(keys[0].normals[corner]);
        return unit_or(mix(before, decode_direction(keys[1].normals[corner]), share), before);
    }
#endif
    return decode_direction(normals[vertex]);
}

INLINE void interpolate_normal(const Scene* scene, Hit hit, __global const uint* normals, SurfacePoint* point) {
    const float3 a = normal_to_world(scene, hit.instance, vertex_normal(scene, hit.leaf, normals, 0));
    const float3 b = normal_to_world(scene, hit.instance, vertex_normal(scene, hit.leaf, normals, 1));
    const float3 c = normal_to_world(scene, hit.instance, vertex_normal(scene, hit.leaf, normals, 2));
    const float3 normal = unit_or(INTERPOLATE(a, b, c, hit.weights), point->geometric_normal);
    const float side = dot(normal, point->geometric_normal) < 0.0f ? -1.0f : 1.0f;
    point->normal = side * normal;

    // Hanika 2021, "Hacking the Shadow Terminator": the point's mean depth below the tangent planes of the vertices.
    const float3 from_a = point->edge_b * hit.weights.x + point->edge_c * hit.weights.y;
    const float3 depth =
        -side * (float3)(dot(from_a, a), dot(from_a - point->edge_b, b), dot(from_a - point->edge_c, c));
    const float3 weights = (float3)(1.0f - hit.weights.x - hit.weights.y, hit.weights);
    point->bulge = (float2)(dot(weights, fmax(depth, 0.0f)), dot(weights, fmax(-depth, 0.0f)));
}

/// Takes the position and the edges from an instance's space. `magnitude` holds the largest coordinates there, and the
/// result those that rounding errors follow from in world space.
INLINE float3 leave_instance(const Scene* scene, uint instance, float3 magnitude, SurfacePoint* point) {
    if (instance == WORLD_INSTANCE) return magnitude;
    const Affine rows = instance_to_world(scene, instance);
    point->position = transform_point(rows, point->position);
    point->edge_b = transform_vector(rows, point->edge_b);
    point->edge_c = transform_vector(rows, point->edge_c);
    const float4 extent = (float4)(magnitude, 1.0f);
    magnitude = 2.0f * fmax(dot(fabs(rows.x), extent), fmax(dot(fabs(rows.y), extent), dot(fabs(rows.z), extent)));
    // Its matrix is mixed and inverted in floats.
    return is_blurred(scene, instance) ? 4.0f * magnitude : magnitude;
}

#ifdef CURVES
/// For `flat_point`. It also sets the smooth normal.
INLINE void set_round_point(const Scene* scene, Hit hit, SurfacePoint* point) {
    __global const RoundLeaf* leaf = round_leaf(scene, hit.leaf);
    const RoundPoint own = round_point(scene, hit.leaf, hit.weights);
    point->surface = surface_of(scene, hit.instance, leaf->part);
    point->material = material_of(scene, point->surface);
    point->triangle = leaf->number;
    point->position = own.centre + own.radius * own.normal;
    point->edge_b = own.along;
    point->edge_c = own.around;
    point->geometric_normal = normal_to_world(scene, hit.instance, own.normal);
    point->normal = normal_to_world(scene, hit.instance, own.smooth_normal);
    point->span_rate = place_in_span(leaf, hit.weights.x).y;
    point->modelling_error = 0.0f;

    const float3 magnitude = leave_instance(scene, hit.instance, own.magnitude, point);
    // Curves and points are never in the world's tree.
    const Affine rows = instance_to_world(scene, hit.instance);
    point->strand_tangent = unit(transform_vector(rows, own.tangent));
    point->ray_offset = CLEARANCE_SHARE * dot(fabs(point->geometric_normal), magnitude);
    if (point->surface->flags & SURFACE_CURVES && !(leaf->flags & PAIR_PASSABLE)) {
        // Only its outside is ever hit, so rays that start just within it leave it whichever way they go.
        const float radius = own.radius * dot(transform_vector(rows, own.normal), point->geometric_normal);
        point->position -= fmin(point->ray_offset, radius) * point->geometric_normal;
        point->ray_offset = 0.0f;
    }
}
#endif

/// What follows from the triangle's vertices alone.
INLINE SurfacePoint flat_point(const Scene* scene, Hit hit) {
    SurfacePoint point;
#ifdef CURVES
    if (is_round_leaf(pair_of(scene, hit.leaf)->flags)) {
        set_round_point(scene, hit, &point);
        return point;
    }
#endif
    const LeafTriangle leaf = leaf_triangle(scene, hit.leaf);
    point.surface = surface_of(scene, hit.instance, leaf.part);
    point.material = material_of(scene, point.surface);
    point.triangle = leaf.number;
    point.edge_b = leaf.b - leaf.a;
    point.edge_c = leaf.c - leaf.a;
    point.position = leaf.a + (point.edge_b * hit.weights.x + point.edge_c * hit.weights.y);
    point.geometric_normal =
        normal_to_world(scene, hit.instance, unit_or(rescaled(cross(point.edge_b, point.edge_c)), (float3)(0, 0, 1)));
#ifdef CURVES
    point.strand_tangent = 0.0f;
    point.span_rate = 0.0f;
#endif

    // Rounding errors grow with the coordinates across the plane, and with the size of the triangle.
    const float3 magnitude =
        leave_instance(scene, hit.instance, fmax(fabs(leaf.a), fmax(fabs(leaf.b), fabs(leaf.c))), &point);
    const float size = max3(fmax(fabs(point.edge_b), fabs(point.edge_c)));
    point.ray_offset = CLEARANCE_SHARE * (dot(fabs(point.geometric_normal), magnitude) + size);
    point.modelling_error = fmin(MODELLING_SHARE * max3(magnitude), MODELLING_SHARE_OF_SIZE * size);
    return point;
}

/// Keeps rays that leave the point from meeting the faces that lie flush with it.
INLINE void clear_contact(SurfacePoint* point) {
    float thickness = contact_thickness(point->contact);
    // Traversal does not see a twin that is transparent.
    if (point->surface->flags & SURFACE_BACKED)
        thickness = fmax(thickness, point->modelling_error + 2.0f * point->surface->rounding);
    point->ray_offset += thickness;
    if (point->material->solid != NO_SOLID || contact_solid(point->contact) != NO_SOLID) return;
    // A point that lay behind its twin would be lit by the twin's emission.
    point->position += thickness * point->geometric_normal;
    point->ray_offset += thickness;
}

/// Adds what the vertices' attributes give.
INLINE void interpolate_attributes(const Scene* scene, Hit hit, SurfacePoint* point) {
    point->bulge = 0.0f;
    if (is_round(point->surface)) {
        const float2 weights = attribute_weights(scene, point->surface, hit.leaf, hit.weights);
        point->coordinates = coordinates_at(scene, point->surface, point->triangle, weights);
        return;
    }
    point->normal = point->geometric_normal;
    const Attributes attributes = attributes_at(scene, point->surface, point->triangle);
    if (attributes.flags & SURFACE_NORMALS)
        interpolate_normal(scene, hit, words_of(attributes, SURFACE_NORMALS), point);
    point->coordinates = interpolate_coordinates(attributes, hit.weights);
}

/// How the `attribute_weights` change with the hit's own.
INLINE float2 attribute_rates(const SurfacePoint* point) {
#ifdef CURVES
    if (is_round(point->surface)) return (float2)(point->span_rate, 0.0f);
#endif
    return 1.0f;
}

/// How a UV set changes along the triangle's edges: to b (xy) and to c (zw).
INLINE float4 uv_edges(const Scene* scene, const SurfacePoint* point, bool second_set) {
#ifdef CURVES
    if (is_round(point->surface)) {
        const Coordinates a = position_coordinates(scene, point->surface, point->triangle, 0);
        const Coordinates b = position_coordinates(scene, point->surface, point->triangle, 1);
        return (float4)((second_set ? b.uv1 - a.uv1 : b.uv0 - a.uv0) * point->span_rate, 0.0f, 0.0f);
    }
#endif
    const uint set = second_set && point->surface->flags & SURFACE_UV1 ? SURFACE_UV1 : SURFACE_UV0;
    const TriangleUvs uvs = triangle_uvs(attributes_at(scene, point->surface, point->triangle), set);
    return (float4)(uvs.b - uvs.a, uvs.c - uvs.a);
}

INLINE SurfacePoint surface_point(const Scene* scene, Hit hit) {
    SurfacePoint point = flat_point(scene, hit);
    point.contact = hit.contact;
    if (hit.contact != 0 || point.surface->flags & SURFACE_BACKED) clear_contact(&point);
    interpolate_attributes(scene, hit, &point);
#ifdef TEXTURE_TABLES
    if (!(point.surface->flags & SURFACE_ROUND))
        set_footprint(&point.coordinates, scene, point.position, point.edge_b, point.edge_c,
                      uv_edges(scene, &point, false), uv_edges(scene, &point, true));
#endif
    return point;
}

/// The front's tangent space, as glTF has it: x along rising u, y along falling v, z the interpolated normal.
/// On a curve, x follows the strand's tangent.
INLINE Basis tangent_space(const Scene* scene, Hit hit, const SurfacePoint* point) {
    float3 tangent;
    float handedness;
    if (is_round(point->surface)) {
        tangent = 0.0f;
        handedness = 1.0f;
#ifdef CURVES
        tangent = point->strand_tangent;
#endif
    } else if (point->surface->flags & SURFACE_TANGENTS) {
        __global const uint* tangents =
            words_of(attributes_at(scene, point->surface, point->triangle), SURFACE_TANGENTS);
        const float3 first = decode_direction(tangents[0] & ~1u);
        tangent =
            INTERPOLATE(first, decode_direction(tangents[1] & ~1u), decode_direction(tangents[2] & ~1u), hit.weights);
        handedness = tangents[0] & 1 ? -1.0f : 1.0f;
        if (hit.instance != WORLD_INSTANCE) {
            tangent = transform_vector(instance_to_world(scene, hit.instance), tangent);
            handedness *= instance_at(scene, hit.instance)->handedness;
        }
    } else {
        const float4 uv = uv_edges(scene, point, point->material->flags & MATERIAL_TANGENT_FROM_UV1);
        const float orientation = uv.x * uv.w - uv.y * uv.z < 0.0f ? -1.0f : 1.0f;
        tangent = rescaled(orientation * (point->edge_b * uv.w - point->edge_c * uv.y));
        const float3 down = orientation * (point->edge_c * uv.x - point->edge_b * uv.z);
        handedness = dot(cross(point->normal, tangent), down) > 0.0f ? -1.0f : 1.0f;
    }
    Basis basis = basis_around(point->normal);
    basis.x = unit_or(tangent - point->normal * dot(point->normal, tangent), basis.x);
    basis.y = handedness * cross(basis.z, basis.x);
    return basis;
}
