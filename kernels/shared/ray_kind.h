// The kinds of ray, as Cycles' Light Path node and its ray visibility name them. A ray has one or several of the bits.
#pragma once

#define RAY_CAMERA 1u        /* from the camera; passing a transparent surface changes no ray's kind */
#define RAY_SHADOW 2u        /* towards a sampled light, or looking for occlusion */
#define RAY_DIFFUSE 4u       /* scattered by a diffuse lobe */
#define RAY_GLOSSY 8u        /* scattered by any other lobe of a surface, rough or smooth */
#define RAY_TRANSMISSION 16u /* it left on the other side of the surface, and is diffuse or glossy as well */
#define RAY_SINGULAR 32u     /* scattered by a perfectly smooth lobe, and glossy as well */
#define RAY_REFLECTION 64u   /* it left on the side that it came from, and is diffuse or glossy as well */
#define RAY_KINDS 127u

// The kinds of scattering that may have limits of their own.
#define BOUNCE_DIFFUSE 0u
#define BOUNCE_GLOSSY 1u
#define BOUNCE_TRANSMISSION 2u
#define BOUNCE_VOLUME 3u
