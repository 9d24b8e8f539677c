// What is known about the instances of a view.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "dataset/pinhole.h"
#include "dataset/regions.h"

namespace angara::engine {

/// A rigid shape that poses refer to. Instances that are copies share one.
struct LabeledModel {
    /// BOP's `obj_id`.
    std::size_t id = 0;
    std::string name;
    std::size_t category_id = 0;
    /// Its box in its own space, in metres.
    dvec3 low{0}, high{0};
    /// From the lengths in its file to those.
    double file_scale = 1;
};

struct InstanceLabel {
    std::string name;
    /// From 1.
    std::size_t category_id = 0;
    /// Into the data set's models. The model is scaled by `scale`, and then moved by the rigid `to_world`.
    std::size_t model = 0;
    dmat4 to_world{1};
    double scale = 1;
};

/// The pixels that an instance would have if nothing hid it: its amodal mask.
struct WholeRegion {
    Region in_frame;
    /// These go on beyond each edge of the frame, by as much as its size.
    Window box;
    std::int64_t area = 0;
};

/// All that a view's record keeps for the lists. Regions are in the order of their instances.
struct ViewLabels {
    std::vector<Region> regions;
    /// Also of instances that are wholly hidden. Empty unless a product needs them.
    std::vector<WholeRegion> wholes;
    /// Only for an arrangement, which would take long to make again.
    std::optional<Pinhole> camera;
    std::vector<InstanceLabel> instances;

    /// Null where there is none.
    const Region* region_of(std::size_t instance) const;
    const WholeRegion* whole_of(std::size_t instance) const;
};

/// A view's camera, and its instances in the order of their numbers.
struct ViewLayout {
    Pinhole camera;
    std::span<const InstanceLabel> instances;

    /// Numbers count from 1.
    const InstanceLabel& instance(std::size_t number) const { return instances[number - 1]; }
    /// Rigid, and to OpenCV's axes.
    dmat4 model_to_camera(std::size_t number) const { return world_to_opencv(camera) * instance(number).to_world; }
};

/// Gives each model its category's ID where no two share one, so that a fixed list of categories fixes these too.
/// Otherwise they keep the IDs that they have.
void prefer_category_ids(std::vector<LabeledModel>& models);

} // namespace angara::engine
