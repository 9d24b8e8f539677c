#include <catch2/catch.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "support/test_device.h"

namespace angara::test {
namespace {

/// Each kernel turns an array of floats into another.
std::vector<float> compute(std::string_view kernel, const std::vector<float>& input, std::size_t results) {
    const engine::ProgramSource source = program("matrix-test", R"(
#include "denoise/matrix.cl"
__kernel void solve(__global const float* in, __global float* out) {
    float matrix[6];
    float3 sides[3];
    for (int i = 0; i < 6; ++i) matrix[i] = in[i];
    for (int i = 0; i < 3; ++i) sides[i] = in[6 + i];
    cholesky_factor(matrix, 3);
    out[3] = cholesky_solve(matrix, sides, 3).z;
    for (int i = 0; i < 3; ++i) out[i] = sides[i].y;
}
__kernel void eigen(__global const float* in, __global float* out) {
    float matrix[121], vectors[121];
    for (int i = 0; i < 121; ++i) matrix[i] = in[i];
    diagonalise(matrix, vectors, 11);
    for (int i = 0; i < 121; ++i) out[i] = vectors[i];
    for (int i = 0; i < 11; ++i) out[121 + i] = matrix[12 * i];
}
__kernel void simplex(__global const float* in, __global float* out) {
    float matrix[6], slope[3], shares[3] = {1.0f};
    for (int i = 0; i < 6; ++i) matrix[i] = in[i];
    for (int i = 0; i < 3; ++i) slope[i] = in[6 + i];
    minimise_on_simplex(matrix, slope, shares, 3);
    for (int i = 0; i < 3; ++i) out[i] = shares[i];
})");
    const engine::Buffer in = upload(input), out = zeros<float>(results);
    run(source, kernel, 1, {&in, &out}, 1);
    return download<float>(out);
}

auto near(const std::vector<float>& expected) { return Catch::Approx(expected).margin(2e-3); }

TEST_CASE("Cholesky's method solves a system, and says how much of it the solution explains") {
    // The right-hand side is the matrix times (1, -2, 3), and their dot product is 25.
    CHECK_THAT(compute("solve", {4, 2, 5, -1, 1, 3, -3, -5, 6}, 4), near({1, -2, 3, 25}));
}

TEST_CASE("an unknown that repeats another, or is absent, is left out of the solution") {
    CHECK_THAT(compute("solve", {2, 2, 2, 0, 0, 1, 6, 6, 5}, 4), near({3, 0, 5, 43}));
    CHECK_THAT(compute("solve", {0, 0, 0, 0, 0, 0, 0, 0, 0}, 4), near({0, 0, 0, 0}));
}

TEST_CASE("Jacobi's method finds the modes of a string of beads") {
    constexpr std::size_t size = 11;
    std::vector<float> matrix(size * size);
    for (std::size_t i = 0; i < size; ++i) {
        matrix[i * size + i] = 2;
        if (i > 0) matrix[i * size + i - 1] = matrix[(i - 1) * size + i] = -1;
    }
    const std::vector<float> result = compute("eigen", matrix, size * size + size);
    const auto values = std::span{result}.last(size);
    for (std::size_t mode = 1; mode <= size; ++mode) {
        const double angle = mode * std::numbers::pi / (size + 1), expected = 2 - 2 * std::cos(angle);
        const auto found = std::ranges::find_if(values, [&](float value) { return std::abs(value - expected) < 1e-4; });
        REQUIRE(found != values.end());
        const float* vector = &result[(found - values.begin()) * size];
        double overlap = 0;
        for (std::size_t i = 0; i < size; ++i) overlap += vector[i] * std::sin(angle * (i + 1));
        CHECK(std::abs(overlap) == Approx(std::sqrt((size + 1) / 2.0)).epsilon(1e-4));
    }
}

TEST_CASE("independent estimates are best blended by their inverse variances, and no share is negative") {
    CHECK_THAT(compute("simplex", {1, 0, 2, 0, 0, 4, 0, 0, 0}, 3), near({4 / 7.0f, 2 / 7.0f, 1 / 7.0f}));
    CHECK_THAT(compute("simplex", {1, 0, 1, 0, 0, 1, 9, 0, 0}, 3), near({0, 0.5f, 0.5f}));
}

} // namespace
} // namespace angara::test
