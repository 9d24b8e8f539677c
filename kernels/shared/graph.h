// A compiled graph is data: a GraphHeader, its instructions, its constants, and the nodes' tables.
#pragma once

#include "shared/types.h"

#define MAX_NODE_OPERANDS 16
#define MAX_NODE_OPTIONS 8

/// How many values a graph may hold at once. Few need more than the first, and a GPU sets that room aside for each of
/// its threads.
#define FEW_GRAPH_REGISTERS 48
#define MOST_GRAPH_REGISTERS 512

/// In an operand: the rest is the index of a constant, and not of a register.
#define OPERAND_CONSTANT 0x8000u
#define NO_OUTPUT 0xffffu
/// A graph skips what this many conditions make needless. Each has one bit for true, and the next for false.
#define MAX_GRAPH_CONDITIONS 16

/// The first of two outputs of the node `geometry`, after those that a graph can name.
#define GEOMETRY_BUMP_AXES 6u

SHARED_BEGIN

typedef struct {
    uint instruction_count;
    /// Offsets from the header.
    uint constants, tables;
    uint unused;
} GraphHeader;

/// Computes one node.
typedef struct {
    ushort kind, operand_count;
    ushort result; ///< a register
    ushort output; ///< which of the graph's outputs it is too, or NO_OUTPUT
    /// A byte for each.
    uint options[2];
    /// Among the tables' rows.
    uint first_row, row_count;
    /// If it is a condition, its bit for true; else 0.
    uint decides;
    /// Any of these outcomes of conditions makes it needless.
    uint needless_after;
    ushort operands[MAX_NODE_OPERANDS];
} Instruction;

SHARED_END
