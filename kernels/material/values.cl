#pragma once

#include "shared/material_inputs.h"

// The inputs that this variant of the program shades with.
#ifdef FULL_SHADING
#define SHADED_INPUTS MATERIAL_INPUTS
#else
#define SHADED_INPUTS BASE_INPUTS
#endif

typedef float input_scalar;
typedef float3 input_color;
typedef float3 input_vector;

/// A material's inputs at one point. They are finite, but a texture or a graph may leave them outside their range.
typedef struct {
#define DECLARE_VALUE(name, kind, x, y, z) input_##kind name;
    SHADED_INPUTS(DECLARE_VALUE)
#undef DECLARE_VALUE
} MaterialValues;
