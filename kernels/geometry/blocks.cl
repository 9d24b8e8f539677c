// Finds the blocks of the geometry arena, which a device may hold in several buffers.
#pragma once

#include "scene.cl"

typedef struct {
    __global const uint4* memory;
    uint first_block;
} GeometryBuffer;

INLINE GeometryBuffer buffer_with(const Scene* scene, uint block) {
    STATIC_ASSERT(there_are_four, GEOMETRY_BUFFERS == 4);
    const uint size = scene->layout->geometry.blocks_per_buffer;
    GeometryBuffer buffer = {scene->geometry, 0};
    if (block >= size) buffer.memory = scene->geometry1, buffer.first_block = size;
    if (block >= 2 * size) buffer.memory = scene->geometry2, buffer.first_block = 2 * size;
    if (block >= 3 * size) buffer.memory = scene->geometry3, buffer.first_block = 3 * size;
    return buffer;
}

INLINE __global const uint4* skip_blocks(__global const uint4* memory, uint count) {
    return memory + (size_t)count * (GEOMETRY_BLOCK / sizeof(uint4));
}

INLINE __global const uint4* geometry_block(const Scene* scene, uint block) {
    const GeometryBuffer buffer = buffer_with(scene, block);
    return skip_blocks(buffer.memory, block - buffer.first_block);
}

/// A BvhNode or a TrianglePair. Both hold one axis in each of their first three words.
typedef struct {
    uint4 x, y, z, rest;
} Block;

/// Reads the blocks of one buffer, with their axes rotated by the order of the loads.
typedef struct {
    __global const uint4 *x, *y, *z, *rest;
    uint first_block;
} BlockReader;

/// It puts `axis` in the place of z.
INLINE BlockReader block_reader(GeometryBuffer buffer, uint axis) {
    __global const uint4* words = buffer.memory;
    const BlockReader reader = {words + (axis == 2 ? 0 : axis + 1), words + (axis == 0 ? 2 : axis - 1), words + axis,
                                words + 3, buffer.first_block};
    return reader;
}

INLINE bool can_read(const Scene* scene, const BlockReader* reader, uint block) {
    return block - reader->first_block < scene->layout->geometry.blocks_per_buffer;
}

INLINE Block read_block(const BlockReader* reader, uint block) {
    const uint count = block - reader->first_block;
    const Block read = {*skip_blocks(reader->x, count), *skip_blocks(reader->y, count), *skip_blocks(reader->z, count),
                        *skip_blocks(reader->rest, count)};
    return read;
}
