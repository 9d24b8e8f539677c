// Where a scene's clear glass lies.
#pragma once

#include "shared/types.h"

SHARED_BEGIN

typedef struct {
    uint boxes, count, has_solids, unused;
} GlassLayout;

SHARED_END
