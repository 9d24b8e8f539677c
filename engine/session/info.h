#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "controller/ids.h"
#include "render/memory_need.h"
#include "scene/pose.h"
#include "session/shot.h"

namespace angara::engine {

struct CameraInfo {
    /// For `choose_camera`; it may be empty.
    std::string name;
    std::string path;
    Camera camera;
    dvec3 position{0};
    bool is_view = false;
};

/// What `angara info` says about a file.
struct SceneInfo {
    /// Of the meshes in use, each once; and of all objects together.
    std::uint64_t triangles = 0, vertices = 0, placed_triangles = 0;
    std::size_t nodes = 0, textures = 0, lamps = 0;
    Bounds bounds;
    std::vector<CameraInfo> cameras;
    std::vector<std::string> variants;
    std::vector<AnimationInfo> animations;
    /// As the ID AOVs have them. Only those in use, sorted by name.
    std::vector<Identity> objects, meshes, materials, groups;
    /// On each device, for a picture of this size.
    MemoryNeed memory;
    glm::ivec2 size{0};
    std::vector<std::filesystem::path> files;
    std::vector<std::string> unsupported;
};

/// Loads and compiles the scene as a render would, without any device. Throws an input error.
SceneInfo inspect_scene(const std::filesystem::path& path, const ImportOptions& options, const Overrides& overrides);

/// For people. Long lists are cut short unless `in_full`.
std::string format_info(const SceneInfo& info, bool in_full);
std::string info_json(const SceneInfo& info);

} // namespace angara::engine
