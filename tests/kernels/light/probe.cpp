#include "kernels/light/probe.h"

#include <cmath>
#include <numbers>
#include <random>

#include "base/file.h"
#include "support/test_device.h"

namespace angara::test {

using namespace engine;

namespace {

constexpr double pi = std::numbers::pi;
constexpr std::size_t group_size = 64;

ProgramSource probe_program(bool has_shapes) {
    static const std::string text = read_file(ANGARA_SOURCE_DIR "/tests/kernels/light/probe.cl");
    return program("light-probe", text, has_shapes ? "-DLAMP_SHAPES" : "");
}

Buffer upload_arena(const Arena& arena) {
    std::vector<std::byte> bytes{arena.bytes().begin(), arena.bytes().end()};
    if (bytes.empty()) bytes.resize(Arena::unit);
    return upload(bytes);
}

float radical_inverse(std::size_t index, std::size_t base) {
    double value = 0, digit = 1;
    for (; index > 0; index /= base) {
        digit /= static_cast<double>(base);
        value += digit * static_cast<double>(index % base);
    }
    return static_cast<float>(std::floor(value * 0x1p24) * 0x1p-24);
}

/// The columns are orthonormal, and the last is `z`.
glm::dmat3 frame_around(const dvec3& z) {
    const dvec3 x = glm::normalize(std::abs(z.x) < 0.9 ? dvec3{1, 0, 0} - z * z.x : dvec3{0, 1, 0} - z * z.y);
    return {x, glm::cross(z, x), z};
}

/// What radiance from a direction counts for.
double response(const Receiver& receiver, const vec3& direction) {
    return receiver.normal == vec3{0} ? 1 : std::max(glm::dot(receiver.normal, direction), 0.0f);
}

double total_response(const Receiver& receiver) { return receiver.normal == vec3{0} ? 4 * pi : pi; }

/// In proportion to response().
vec3 sample_direction(const Receiver& receiver, const vec3& u) {
    const bool is_free = receiver.normal == vec3{0};
    const double z = is_free ? 1 - 2.0 * u.x : std::sqrt(1.0 - u.x), across = std::sqrt(1 - z * z);
    const dvec3 local{across * std::cos(2 * pi * u.y), across * std::sin(2 * pi * u.y), z};
    return is_free ? local : frame_around(receiver.normal) * local;
}

/// Not positive unless the ray meets a side that emits.
double triangle_distance(const EmissiveTriangle& triangle, const dvec3& origin, const dvec3& direction) {
    const dvec3 a = dvec3{triangle.vertices[0]} - origin, b = dvec3{triangle.vertices[1]} - origin;
    const dvec3 c = dvec3{triangle.vertices[2]} - origin;
    const dvec3 sides = direction * glm::dmat3{glm::cross(a, b), glm::cross(b, c), glm::cross(c, a)};
    const bool front = sides.x < 0 && sides.y < 0 && sides.z<0, back = sides.x> 0 && sides.y > 0 && sides.z > 0;
    if (!front && !(back && triangle.double_sided)) return 0;
    return glm::dot(a, glm::cross(b, c)) / (sides.x + sides.y + sides.z);
}

} // namespace

struct LightProbe::Query {
    gpu::float4 position, normal, ray;
    std::uint32_t emitter, from_camera;
    float bsdf_pdf, unused;
};

LightProbe::LightProbe(LightScene scene) : scene_{std::move(scene)}, sky_{compile_sky(scene_.sky)} {
    for (std::uint32_t i = 0; i < scene_.triangles.size(); ++i) scene_.triangles[i].triangle = i;
    lights_ = compile_lights(scene_.triangles, scene_.lights, sky_, sky_group);
}

template <typename Result>
std::vector<Result> LightProbe::run(const char* kernel, std::vector<Query> queries) const {
    if (queries.empty()) return {};
    const std::size_t count = queries.size();
    queries.resize((count + group_size - 1) / group_size * group_size, Query{queries.back()});
    const Buffer layout = upload(std::vector{lights_.layout}), arena = upload_arena(lights_.arena);
    const Buffer sky_layout = upload(std::vector{sky_.layout}), sky = upload_arena(sky_.arena);
    const Buffer input = upload(queries), output = zeros<Result>(queries.size());
    test::run(probe_program(lights_.has_lamp_shapes), kernel, queries.size(),
              {&layout, &arena, &sky_layout, &sky, &input, &output}, group_size);
    std::vector<Result> results = download<Result>(output);
    results.resize(count);
    return results;
}

std::vector<Sampled> LightProbe::sample(const Receiver& receiver, const std::vector<vec3>& numbers) const {
    std::vector<Query> queries;
    queries.reserve(numbers.size());
    for (const vec3& u : numbers) queries.push_back({pack(receiver.position), pack(receiver.normal), pack(u)});
    return run<Sampled>("sample_lights", std::move(queries));
}

std::vector<Met> LightProbe::meet(const Receiver& receiver, const std::vector<Ray>& rays) const {
    std::vector<Query> queries;
    queries.reserve(rays.size());
    for (const Ray& ray : rays) {
        queries.push_back({pack(receiver.position), pack(receiver.normal), pack(ray.direction, ray.distance),
                           ray.emitter, ray.from_camera ? 1U : 0U, ray.pdf});
    }
    return run<Met>("meet_lights", std::move(queries));
}

std::vector<float> LightProbe::leaf_probabilities(const Receiver& receiver) const {
    const Query query{pack(receiver.position), pack(receiver.normal)};
    return run<float>("leaf_probabilities", std::vector<Query>(lights_.layout.node_count + 1, query));
}

void LightProbe::add_light_samples(const Receiver& receiver, std::size_t count, Irradiance& sums) const {
    const auto n = static_cast<double>(count);
    double squares = 0;
    for (const Sampled& sampled : sample(receiver, even_numbers(count))) {
        if (sampled.pdf == 0) continue;
        const vec3 radiance =
            sampled.triangle == NO_INDEX ? xyz(sampled.radiance) : scene_.triangles.at(sampled.triangle).radiance;
        const double weight = response(receiver, xyz(sampled.wi));
        const double rival = sampled.is_delta != 0 ? 0 : weight / total_response(receiver);
        sums.by_lights += dvec3{radiance} * (weight / sampled.pdf / n);
        sums.by_both += dvec3{radiance} * (weight / (sampled.pdf + rival) / n);
        squares += std::pow(grey(radiance) * weight / sampled.pdf, 2) / n;
    }
    const double mean = (sums.by_lights.x + sums.by_lights.y + sums.by_lights.z) / 3;
    sums.deviation = std::sqrt(std::max(squares / (mean * mean) - 1, 0.0));
}

void LightProbe::add_direction_samples(const Receiver& receiver, std::size_t count, Irradiance& sums) const {
    std::vector<Ray> rays;
    for (const vec3& u : even_numbers(count)) {
        Ray ray{sample_direction(receiver, u)};
        ray.pdf = static_cast<float>(response(receiver, ray.direction) / total_response(receiver));
        rays.push_back(ray);
        for (const EmissiveTriangle& triangle : scene_.triangles) {
            ray.distance = static_cast<float>(triangle_distance(triangle, receiver.position, ray.direction));
            ray.emitter = triangle.triangle;
            if (ray.distance > 0) rays.push_back(ray);
        }
    }
    const std::vector<Met> met = meet(receiver, rays);
    for (std::size_t i = 0; i < rays.size(); ++i) {
        const dvec3 color = rays[i].emitter == NO_INDEX ? vec3{1} : scene_.triangles[rays[i].emitter].radiance;
        const dvec3 scale = color * (total_response(receiver) / static_cast<double>(count));
        sums.by_directions += dvec3{xyz(met[i].radiance)} * scale;
        sums.by_both += dvec3{xyz(met[i].weighted)} * scale;
    }
}

Irradiance LightProbe::irradiance(const Receiver& receiver, std::size_t count) const {
    Irradiance sums;
    add_light_samples(receiver, count, sums);
    add_direction_samples(receiver, count, sums);
    return sums;
}

std::vector<vec3> even_numbers(std::size_t count) {
    static std::vector<vec3> known;
    for (std::size_t i = known.size(); i < count; ++i) {
        known.emplace_back(radical_inverse(i + 1, 2), radical_inverse(i + 1, 3), radical_inverse(i + 1, 5));
    }
    return {known.begin(), known.begin() + static_cast<std::ptrdiff_t>(count)};
}

std::vector<vec3> random_numbers(std::size_t count, std::uint32_t seed) {
    std::mt19937 random{seed};
    std::vector<vec3> numbers(count);
    for (vec3& u : numbers) {
        for (int axis = 0; axis < 3; ++axis) u[axis] = static_cast<float>(random() >> 8) * 0x1p-24f;
    }
    return numbers;
}

std::vector<std::uint32_t> device_struct_sizes() {
    const Buffer sizes = zeros<std::uint32_t>(6);
    run(probe_program(false), "struct_sizes", 1, {&sizes});
    return download<std::uint32_t>(sizes);
}

PlacedLight place(const Light& light, const vec3& position, const vec3& direction) {
    dmat4 transform{frame_around(-glm::normalize(dvec3{direction}))};
    transform[3] = {position, 1};
    return {light, transform};
}

double relative_error(const dvec3& value, const dvec3& expected) {
    const dvec3 errors = glm::abs(value - expected) / glm::max(glm::abs(expected), dvec3{1e-300});
    return std::isnan(errors.x + errors.y + errors.z) ? INFINITY : std::max({errors.x, errors.y, errors.z});
}

} // namespace angara::test
