// Linear algebra on small symmetric matrices. With a constant size, the loops of the solver unroll into registers.
#pragma once

#include "math.cl"

/// A symmetric matrix is stored as its lower triangle, row by row.
#define TRIANGLE_SIZE(size) ((size) * ((size) + 1) / 2)
#define LOWER(row, column) (TRIANGLE_SIZE(row) + (column))

/// Adds weight * v * transpose(v).
INLINE void add_outer_product(float* matrix, const float* v, float weight, const int size) {
#pragma unroll
    for (int row = 0; row < size; ++row) {
        const float scaled = weight * v[row];
#pragma unroll
        for (int column = 0; column < size; ++column) {
            if (column <= row) matrix[LOWER(row, column)] += scaled * v[column];
        }
    }
}

/// Replaces a matrix with its Cholesky factor, whose diagonal it inverts. An unknown that the earlier ones already
/// explain gets 0 there, which leaves it out of the solution.
INLINE void cholesky_factor(float* matrix, const int size) {
#pragma unroll
    for (int row = 0; row < size; ++row) {
#pragma unroll
        for (int column = 0; column < size; ++column) {
            if (column > row) continue;
            const float whole = matrix[LOWER(row, column)];
            float rest = whole;
#pragma unroll
            for (int k = 0; k < size; ++k) {
                if (k < column) rest -= matrix[LOWER(row, k)] * matrix[LOWER(column, k)];
            }
            matrix[LOWER(row, column)] = column < row                    ? rest * matrix[LOWER(column, column)]
                                         : rest > 1e-5f * whole + 1e-30f ? approx_rsqrt(rest)
                                                                         : 0.0f;
        }
    }
}

/// Replaces three right-hand sides with their solutions, x. Returns each one's dot product with its x.
INLINE float3 cholesky_solve(const float* factor, float3* sides, const int size) {
    float3 explained = 0.0f;
#pragma unroll
    for (int row = 0; row < size; ++row) {
#pragma unroll
        for (int k = 0; k < size; ++k) {
            if (k < row) sides[row] -= factor[LOWER(row, k)] * sides[k];
        }
        sides[row] *= factor[LOWER(row, row)];
        explained += sides[row] * sides[row];
    }
#pragma unroll
    for (int row = size - 1; row >= 0; --row) {
#pragma unroll
        for (int k = 0; k < size; ++k) {
            if (k > row) sides[row] -= factor[LOWER(k, row)] * sides[k];
        }
        sides[row] *= factor[LOWER(row, row)];
    }
    return explained;
}

INLINE void rotate_pair(float* a, float* b, float cosine, float sine) {
    const float first = *a;
    *a = cosine * first - sine * *b;
    *b = sine * first + cosine * *b;
}

/// Jacobi's method, on a whole matrix in rows. It leaves the eigenvalues on the diagonal, and their vectors in the rows
/// of `vectors`.
INLINE void diagonalise(float* matrix, float* vectors, const int size) {
    for (int i = 0; i < size * size; ++i) vectors[i] = i % (size + 1) == 0;
    bool turned = true;
    for (int sweep = 0; sweep < 8 && turned; ++sweep) {
        turned = false;
#pragma unroll 1
        for (int p = 1; p < size; ++p) {
#pragma unroll 1
            for (int q = 0; q < p; ++q) {
                const float pp = matrix[p * size + p], qq = matrix[q * size + q], pq = matrix[p * size + q];
                if (fabs(pq) <= 1e-5f * (fabs(pp) + fabs(qq)) + 1e-12f) continue;
                turned = true;
                const float cotangent = 0.5f * (qq - pp) / pq;
                const float tangent = copysign(1.0f, cotangent) / (fabs(cotangent) + sqrt(1.0f + sqr(cotangent)));
                const float cosine = rsqrt(1.0f + sqr(tangent)), sine = tangent * cosine;
                for (int k = 0; k < size; ++k) rotate_pair(matrix + k * size + p, matrix + k * size + q, cosine, sine);
                for (int k = 0; k < size; ++k) {
                    rotate_pair(matrix + p * size + k, matrix + q * size + k, cosine, sine);
                    rotate_pair(vectors + p * size + k, vectors + q * size + k, cosine, sine);
                }
            }
        }
    }
}

/// Minimises transpose(x) * matrix * x / 2 + dot(slope, x) among shares x that add up to 1, by trading between pairs.
/// `shares` holds a first guess, and `slope` is used up.
INLINE void minimise_on_simplex(const float* matrix, float* slope, float* shares, const int size) {
#define ENTRY(a, b) matrix[(a) > (b) ? LOWER(a, b) : LOWER(b, a)]
#pragma unroll
    for (int i = 0; i < size; ++i) {
#pragma unroll
        for (int k = 0; k < size; ++k) slope[i] += ENTRY(i, k) * shares[k];
    }
#pragma unroll 1
    for (int sweep = 0; sweep < 12; ++sweep) {
#pragma unroll
        for (int i = 0; i < size; ++i) {
#pragma unroll
            for (int j = 0; j < size; ++j) {
                if (j >= i) continue;
                const float curvature = fmax(ENTRY(i, i) + ENTRY(j, j) - 2.0f * ENTRY(i, j), 1e-30f);
                const float moved = fmin(fmax(approx_divide(slope[j] - slope[i], curvature), -shares[i]), shares[j]);
                shares[i] += moved;
                shares[j] -= moved;
#pragma unroll
                for (int k = 0; k < size; ++k) slope[k] += moved * (ENTRY(k, i) - ENTRY(k, j));
            }
        }
    }
#undef ENTRY
}
