// What the controller and the devices keep of models that come and go.

#include <catch2/catch.hpp>

#include "controller/scene_controller.h"
#include "render/device_scene.h"
#include "scene/shapes.h"
#include "support/scene_builder.h"
#include "support/segment_bytes.h"
#include "support/test_device.h"

using namespace angara::engine;
using namespace angara::test;

namespace {

constexpr int texture_side = 300;

std::shared_ptr<const Bitmap> flat_bitmap(int value) {
    std::vector samples(4 * texture_side * texture_side, static_cast<std::byte>(value));
    // With one coloured texel, a device holds all four channels.
    samples.front() = std::byte{255};
    return std::make_shared<const Bitmap>(Bitmap{"flat", texture_side, texture_side, 4, SampleType::uint8, samples});
}

/// Six textured balls that move.
Scene all_models() {
    Scene scene = scene_seen_from({0, 0, 9});
    for (int i = 0; i < 6; ++i) {
        Material material;
        material.inputs[Input::base_color].texture = {flat_bitmap(10 * i)};
        add_object(scene, std::to_string(i), make_sphere(1, 8 + 2 * i), material, moved({3 * i, 0, 0}));
        scene.nodes.back().moves = true;
    }
    return scene;
}

/// With the balls whose bits are set.
Scene some_of(Scene scene, unsigned bits) {
    for (std::size_t i = 1; i < scene.nodes.size(); ++i) {
        if ((bits >> (i - 1) & 1) == 0) scene.nodes[i].mesh.reset();
    }
    return scene;
}

const Segments& buffer_of(const CompiledScene& scene, SceneBuffer which) {
    return scene.buffers.at(static_cast<std::size_t>(which));
}

} // namespace

TEST_CASE("a mesh and a sky that come back are not built again, and are freed with their sources") {
    Scene all = all_models();
    all.sky = angara::Sky{.map = handle_of(flat_bitmap(200))};
    SceneController controller;
    const auto built = [&](const Scene& scene) {
        const auto compiled = controller.compile(scene);
        return std::array<std::weak_ptr<const Arena>, 2>{buffer_of(*compiled, SceneBuffer::geometry).at(0).arena,
                                                         buffer_of(*compiled, SceneBuffer::sky).at(0).arena};
    };
    const auto first = built(some_of(all, 0b10));
    Scene other = some_of(all_models(), 0b1);
    other.sky = angara::Sky{.map = handle_of(flat_bitmap(100))};
    controller.compile(other);
    const auto again = built(some_of(all, 0b110));
    for (int i = 0; i < 2; ++i) CHECK((!first.at(i).expired() && first.at(i).lock() == again.at(i).lock()));

    controller.compile(other);
    all = {};
    other.sky.reset();
    controller.compile(some_of(other, 0));
    for (int i = 0; i < 2; ++i) CHECK(first.at(i).expired());
}

TEST_CASE("as models come and go, a device holds a new controller's bytes, and gets no texture more than twice") {
    const Scene all = all_models();
    SceneController controller;
    DeviceScene on_device;
    std::uint64_t sent = 0;
    for (unsigned step = 1; step < 40; ++step) {
        const Scene scene = some_of(all, step * 37 % 64);
        sent += on_device.update(device(), *controller.compile(scene));
        const auto fresh = SceneController{}.compile(scene);
        for (std::size_t i = 0; i < scene_buffer_count; ++i) {
            for (const Segment& segment : fresh->buffers.at(i)) {
                std::string held(segment.size(), '\0');
                if (!held.empty())
                    device().queue().read(on_device.buffers().at(i), std::as_writable_bytes(std::span{held}),
                                          segment.offset * Arena::unit);
                const bool is_same = held == segment_bytes(segment);
                CHECK(is_same);
            }
        }
    }
    // What is not a texture takes less than 60 kB in each step.
    CHECK(sent < 2 * 6 * 4 * texture_side * texture_side + 40 * 60'000);
}
