// Runs a compiled graph. The includer defines GRAPH_REGISTERS, ALL_NODES if the graph may have more than the basic
// ones, and the functions that node.h leaves open.
#pragma once

#include "shared/nodes/arithmetic.h"
#include "shared/nodes/basic_patterns.h"
#include "shared/nodes/images.h"
#include "shared/nodes/kinds.h"
#include "shared/nodes/normals.h"
#include "shared/nodes/point.h"
#ifdef ALL_NODES
#include "shared/nodes/color.h"
#include "shared/nodes/gabor.h"
#include "shared/nodes/lookups.h"
#include "shared/nodes/math.h"
#include "shared/nodes/noise.h"
#include "shared/nodes/spaces.h"
#include "shared/nodes/textures.h"
#include "shared/nodes/vectors.h"
#include "shared/nodes/voronoi.h"
#endif

NODES_BEGIN

#ifndef __OPENCL_VERSION__
using gpu::GraphHeader, gpu::Instruction;
#endif

enum {
#define NODE_ENUMERATOR(name) NODE_##name,
    BASIC_NODES(NODE_ENUMERATOR) FURTHER_NODES(NODE_ENUMERATOR)
};

INLINE float3 compute_node(uint kind, const Node* node) {
    switch (kind) {
#define NODE_CASE(name)                                                                                                \
    case NODE_##name: return node_##name(node);
        BASIC_NODES(NODE_CASE)
#ifdef ALL_NODES
        FURTHER_NODES(NODE_CASE)
#endif
    default: return splat3(0.0f);
    }
}

/// Leaves the graph's outputs `stride` apart, unless `outputs` is null. Returns the last of them. All are finite.
OUTLINE float3 run_graph(GLOBAL const float4* graph, const GraphPoint* point, GLOBAL float4* outputs, uint stride) {
    GLOBAL const GraphHeader* header = (GLOBAL const GraphHeader*)graph;
    GLOBAL const Instruction* instruction = (GLOBAL const Instruction*)(header + 1);
    GLOBAL const float4 *constants = graph + header->constants, *tables = graph + header->tables;
    float3 registers[GRAPH_REGISTERS];
    float3 result = splat3(0.0f);
    uint outcomes = 0;
    Node node;
    node.point = point;
    NO_UNROLL
    for (uint left = header->instruction_count; left > 0; --left, ++instruction) {
        if (instruction->needless_after & outcomes) continue;
        node.operand_count = instruction->operand_count;
        NO_UNROLL
        for (uint i = 0; i < node.operand_count; ++i) {
            const uint source = instruction->operands[i];
            node.operands[i] =
                source & OPERAND_CONSTANT ? xyz_of(constants[source - OPERAND_CONSTANT]) : registers[source];
        }
        node.options[0] = instruction->options[0];
        node.options[1] = instruction->options[1];
        node.rows = tables + instruction->first_row;
        node.row_count = instruction->row_count;

        result = limit_value(compute_node(instruction->kind, &node));
        registers[instruction->result] = result;
        outcomes |= result.x != 0.0f ? instruction->decides : instruction->decides << 1;
        if (outputs && instruction->output != NO_OUTPUT)
            outputs[instruction->output * stride] = make_float4(result.x, result.y, result.z, 0.0f);
    }
    return result;
}

NODES_END
