// Where the clear glass of a scene lies, so that only the light samples that may meet it are followed through it.
#pragma once

#include "shared/types.h"

// GlassBox's kinds.
#define GLASS_SHEET 0u /* thin sheets, which do not bend light */
#define GLASS_PANE 1u  /* thin solids with flat, parallel faces, which only shift it */
#define GLASS_LENS 2u  /* all other solids */

/// The camera sees the background through glass up to this alpha, which is a roughness of 0.2.
#define SEE_THROUGH_ALPHA 0.0401f

SHARED_BEGIN

/// Around one or more objects of one kind.
typedef struct {
    float4 low; ///< w: the bits of its kind
    float4 high;
} GlassBox;

typedef struct {
    uint boxes; ///< an offset in the material arena
    uint count;
    /// How many of the boxes hold lenses, which come first; and how many those or panes, which come next.
    uint lenses, solids;
} GlassLayout;

SHARED_END
