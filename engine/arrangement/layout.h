// Where the objects lie. Each in turn gets a pose, and then random places until one is free. Without a region, those
// lie in a disc or a ball, which grows while none is.
#pragma once

#include "angara/arrangement.h"
#include "arrangement/backdrop.h"
#include "arrangement/body.h"

namespace angara::engine::arrangement {

struct Item {
    const Body* body = nullptr;
    /// The longest side of its box, in metres.
    double size = 1;
    bool is_distractor = false;
};

struct PlacedItem {
    /// Into the items.
    std::size_t index = 0;
    Item item;
    /// It also leads from the body's space to the world.
    PlacedConvex bound;
};

struct Layout {
    /// In the order of the items, without those that found no room.
    std::vector<PlacedItem> placed;

    std::size_t subject_count() const;
    Bounds bounds() const;
    /// The middle of the objects that are no distractors, and the radius about it that holds them.
    dvec3 centre() const;
    double radius() const;
    /// The position of the one that is nearest to that middle. The middle itself may lie inside a backdrop's vase.
    dvec3 free_point() const;
};

/// Distractors must come last. Without a backdrop, the ground is the plane y = 0, or the bottom of the region.
Layout lay_out(std::span<const Item> items, const ArrangementOptions& options, const Backdrop* backdrop, Rng rng);

} // namespace angara::engine::arrangement
