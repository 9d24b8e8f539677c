// All that generated source needs: node_NAME for each node of engine/scene/input_map.h.
#pragma once

#include "inputmap/arithmetic.cl"
#include "inputmap/patterns.cl"
#include "inputmap/sources.cl"
