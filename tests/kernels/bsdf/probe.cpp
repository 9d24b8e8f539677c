#include "kernels/bsdf/probe.h"

#include <array>
#include <cmath>
#include <random>

#include <fmt/core.h>

#include "controller/bsdf_tables.h"
#include "support/test_device.h"

namespace angara::test {
namespace {

using engine::vec4;

constexpr std::string_view probe_text = R"(
#include "bsdf/bsdf.cl"
#include "bsdf/phase.cl"

#define ENUMERATE(name, kind, x, y, z) INPUT_##name,
enum { MATERIAL_INPUTS(ENUMERATE) INPUT_COUNT };

typedef struct { float4 inputs[INPUT_COUNT], x, y, z, coat_normal, wo, solid_inside_outer; } Surface;
typedef struct { float4 wi, weight, diffuse, specular, transmission, albedo; } Scattering;
typedef struct { uint items, items_per_surface, queries, batch, samples; } Job;

#define READ_scalar(v) v.s0
#define READ_color(v) v.s012
#define READ_vector(v) v.s012
#define READ(name, kind, x, y, z) values.name = READ_##kind(surface->inputs[INPUT_##name]);

__kernel void probe_bsdf(__global const Job* job, __global const Surface* surfaces, __global const float* queries,
                         __global const float* tables, __global Scattering* results) {
    const uint item = get_global_id(0);
    if (item >= job->items) return;
    __global const Surface* surface = surfaces + item / job->items_per_surface;
    MaterialValues values;
    SHADED_INPUTS(READ)
    const float4 side = surface->solid_inside_outer;
    BsdfContext context = {{surface->x.xyz, surface->y.xyz, surface->z.xyz}, surface->coat_normal.xyz,
                                 surface->wo.xyz, side.x != 0.0f, side.y != 0.0f, side.z};
#ifdef FULL_SHADING
    context.strand_offset = side.w;
#endif
    const Bsdf bsdf = bsdf_prepare(&values, &context, tables);

    BsdfSample sample;
    BsdfValue value;
    float3 sum = 0.0f;
    for (uint i = 0; i < job->batch; ++i) {
        const float3 query = vload3((item * job->batch + i) % job->queries, queries);
        sample = lobe_sample(query, 0u, 0.0f);
        if (job->samples) sample = bsdf_sample(&bsdf, query);
        value = bsdf_eval(&bsdf, sample.flags || !job->samples ? sample.wi : context.basis.z);
        if (sample.flags & BSDF_DELTA) {
            sum += sample.weight;
        } else if (sample.flags && value.pdf != 0.0f) {
            sum += (value.diffuse + value.specular + value.transmission) / value.pdf;
        }
    }
    const Scattering result = {(float4)(sample.wi, 0.0f), (float4)(sum / job->batch, sample.eta),
                               (float4)(value.diffuse, value.pdf), (float4)(value.specular, bsdf_radiance_scale(&bsdf)),
                               (float4)(value.transmission, 0.0f), (float4)(bsdf_albedo(&bsdf), 0.0f)};
    results[item] = result;
    __global uint* words = (__global uint*)(results + item);
    words[3] = sample.flags;
    words[19] = bsdf_is_rough(&bsdf);
    words[23] = bsdf_transmits(&bsdf);
}

__kernel void probe_phase(__global const Job* job, __global const float4* wo_and_g, __global const float* queries,
                          __global Scattering* results) {
    const uint item = get_global_id(0);
    if (item >= job->items) return;
    const float3 query = vload3(item, queries);
    const float3 wi = job->samples ? phase_sample(wo_and_g->w, wo_and_g->xyz, query.xy) : query;
    results[item].wi.xyz = wi;
    results[item].diffuse.w = phase_eval(wo_and_g->w, wo_and_g->xyz, wi);
}
)";

struct Job {
    std::uint32_t items, items_per_surface, queries;
    /// How many queries an item takes the mean of.
    std::uint32_t batch;
    /// Whether the queries are random numbers, rather than directions.
    std::uint32_t samples;
};

const engine::ProgramSource& probe_program(Variant variant) {
    static const engine::ProgramSource base = program("bsdf probe", probe_text);
    static const engine::ProgramSource full = program("full bsdf probe", probe_text, "-DFULL_SHADING");
    return variant == Variant::base ? base : full;
}

std::vector<vec4> flatten(const std::vector<Surface>& surfaces) {
    std::vector<vec4> rows;
    for (const Surface& surface : surfaces) {
        const std::size_t first = rows.size();
        for (const engine::InputInfo& info : engine::material_inputs) {
            const vec3 fallback{info.fallback[0], info.fallback[1], info.fallback[2]};
            rows.emplace_back(info.input == Input::base_color ? vec3{1} : fallback, 0);
        }
        for (const Setting& setting : surface.settings) {
            rows[first + static_cast<std::size_t>(setting.input)] = {setting.value, 0};
        }
        for (const vec3& v : {surface.basis[0], surface.basis[1], surface.basis[2], surface.coat_normal, surface.wo}) {
            rows.emplace_back(v, 0);
        }
        rows.emplace_back(surface.side != Side::sheet, surface.side == Side::inside, surface.outer_ior,
                          surface.strand_offset);
    }
    return rows;
}

std::uint32_t count_of(std::size_t size) { return static_cast<std::uint32_t>(size); }

std::vector<Scattering> probe_bsdf(Variant variant, const Job& job, const std::vector<Surface>& surfaces,
                                   const std::vector<vec3>& queries) {
    const std::span<const float> numbers = engine::bsdf_tables();
    const engine::Buffer tables = upload(std::vector<float>(numbers.begin(), numbers.end()));
    const engine::Buffer job_buffer = upload(std::vector{job});
    const engine::Buffer surface_buffer = upload(flatten(surfaces));
    const engine::Buffer query_buffer = upload(queries);
    const engine::Buffer results = zeros<Scattering>(job.items);
    run(probe_program(variant), "probe_bsdf", job.items,
        {&job_buffer, &surface_buffer, &query_buffer, &tables, &results});
    return download<Scattering>(results);
}

std::vector<Scattering> probe_phase(float g, const vec3& wo, const std::vector<vec3>& queries, bool samples) {
    const engine::Buffer job = upload(std::vector{Job{.items = count_of(queries.size()), .samples = samples}});
    const engine::Buffer wo_and_g = upload(std::vector{vec4{wo, g}});
    const engine::Buffer query_buffer = upload(queries);
    const engine::Buffer results = zeros<Scattering>(queries.size());
    run(probe_program(Variant::base), "probe_phase", queries.size(), {&job, &wo_and_g, &query_buffer, &results});
    return download<Scattering>(results);
}

/// Even steps in z, and Roberts' R2 sequence in x and y.
std::vector<vec3> spread_points(std::uint32_t count) {
    constexpr double plastic = 1.324717957244746;
    std::vector<vec3> points;
    for (std::uint32_t i = 0; i < count; ++i) {
        points.emplace_back(std::fmod(0.5 + i / plastic, 1), std::fmod(0.5 + i / (plastic * plastic), 1),
                            (i + 0.5) / count);
    }
    return points;
}

} // namespace

vec3 direction(double cosine, double azimuth) {
    const double sine = std::sqrt(1 - cosine * cosine);
    return {sine * std::cos(azimuth), sine * std::sin(azimuth), cosine};
}

std::string describe(const Surface& surface) {
    const auto text = [](const vec3& v) {
        return v == vec3{v.x} ? fmt::format("{}", v.x) : fmt::format("({}, {}, {})", v.x, v.y, v.z);
    };
    constexpr std::array sides{"a sheet", "outside", "inside"};
    std::string result = fmt::format("{}, wo {}", sides.at(static_cast<std::size_t>(surface.side)), text(surface.wo));
    for (const Setting& setting : surface.settings) {
        result += fmt::format(", {} {}", engine::material_inputs.at(static_cast<std::size_t>(setting.input)).name,
                              text(setting.value));
    }
    return result;
}

std::vector<vec3> random_points(std::size_t count, unsigned seed) {
    std::mt19937 random{seed};
    const auto next = [&] { return static_cast<float>(random() >> 8) * 0x1p-24F; };
    std::vector<vec3> points(count);
    for (vec3& point : points) point = {next(), next(), next()};
    return points;
}

std::vector<Scattering> sample(Variant variant, const std::vector<Surface>& surfaces, const std::vector<vec3>& u) {
    const std::uint32_t count = count_of(u.size());
    return probe_bsdf(variant, {count, count / count_of(surfaces.size()), count, 1, 1}, surfaces, u);
}

std::vector<Scattering> evaluate(Variant variant, const Surface& surface, const std::vector<vec3>& wi) {
    const std::uint32_t count = count_of(wi.size());
    return probe_bsdf(variant, {count, count, count, 1, 0}, {surface}, wi);
}

std::vector<Scattering> furnace(Variant variant, const std::vector<Surface>& surfaces) {
    constexpr std::uint32_t samples = 8192;
    return probe_bsdf(variant, {count_of(surfaces.size()), 1, samples, samples, 1}, surfaces, spread_points(samples));
}

std::vector<Scattering> sample_phase(float g, const vec3& wo, const std::vector<vec3>& u) {
    return probe_phase(g, wo, u, true);
}

std::vector<Scattering> evaluate_phase(float g, const vec3& wo, const std::vector<vec3>& wi) {
    return probe_phase(g, wo, wi, false);
}

} // namespace angara::test
