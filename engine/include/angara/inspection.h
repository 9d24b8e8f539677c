#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "angara/scene.h"
#include "angara/shared_list.h"

namespace angara {

struct CameraSummary {
    /// For `LoadOptions::camera`; it may be empty.
    std::string name;
    std::string path;
    Projection projection = Projection::perspective;
    /// As in `Camera`.
    float fov = 0, height = 0;
    Point position;
    bool is_view = false;
};

/// The bytes that a frame takes on each device.
struct MemorySummary {
    std::uint64_t geometry = 0, textures = 0, sky = 0, film = 0, other = 0;

    std::uint64_t total() const { return geometry + textures + sky + film + other; }
};

struct SceneSummary {
    /// Of the meshes in use, each once; and of all objects together.
    std::uint64_t triangles = 0, vertices = 0, placed_triangles = 0;
    std::size_t nodes = 0, textures = 0, lamps = 0;
    std::optional<Box> bounds;
    std::vector<CameraSummary> cameras;
    std::vector<std::string> variants;
    std::vector<AnimationDescription> animations;
    /// Only those in use, sorted by name. An object's path is put together when it is read.
    SharedList<Identity> objects, meshes, materials, groups;
    MemorySummary memory;
    /// Every file that was read, and what they hold that is not rendered.
    std::vector<std::filesystem::path> files;
    std::vector<std::string> unsupported;
    /// Of the curves and the points in use, each once.
    std::uint64_t strands = 0, points = 0;
    /// Of the volumes in use, each once. The voxels are those that their grids store.
    std::uint64_t volumes = 0, voxels = 0;
};

/// Builds the scene as a render would, without any device. The log gets what that finds. Throws an input error.
SceneSummary inspect(const Scene& scene, const RenderSettings& settings, const LogCallback& log = {},
                     LogLevel log_level = LogLevel::notice);

/// How a .blend file or a USD stage counts its frames.
struct FrameSummary {
    double fps = 24;
    /// When its animation starts, in seconds.
    double start = 0;
    /// Whether each frame is read by itself, so that the scene holds only one.
    bool is_read_by_frame = false;
};

/// Nothing for a scene whose file does not count frames.
std::optional<FrameSummary> inspect_frames(const Scene& scene);

/// The objects that the scene's pose places, each with what it has there instead of `Scene::transform`.
std::map<ObjectId, Transform> inspect_pose(const Scene& scene);

} // namespace angara
