// What Assimp found in a file, as plain values that can leave the reader, in which it ran.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "import/model_frame.h"

namespace angara::engine::assimp {

enum class Format { fbx, dae, stl, three_mf };
/// In the order of `Format`.
inline constexpr std::array<const char*, 4> extensions{".fbx", ".dae", ".stl", ".3mf"};

enum class Slot { diffuse, specular, emission, opacity, normal, bump, metallic, roughness };

struct MapRecord {
    Slot slot = Slot::diffuse;
    std::string name;
    /// Into `Model::images`, for one that is embedded.
    std::optional<std::uint32_t> image;
    /// Without its bitmap.
    Texture texture;
};

struct MaterialRecord {
    struct Values {
        vec3 diffuse{0.5f}, specular{0}, emission{0};
        float opacity = 1, shininess = 0, bump_strength = 1;
        std::optional<float> metallic, roughness;
        bool has_highlight = false, double_sided = false;
    };
    std::string name;
    Values values;
    std::vector<MapRecord> maps;
};

/// What Assimp calls a mesh.
struct PartRecord {
    std::string name;
    Geometry geometry;
    std::optional<std::uint32_t> material;
};

struct NodeRecord {
    /// Without its mesh.
    Node node;
    std::vector<std::uint32_t> parts;
};

struct Model {
    std::vector<NodeRecord> nodes;
    std::vector<PartRecord> parts;
    std::vector<MaterialRecord> materials;
    /// The bytes of embedded image files.
    std::vector<std::string> images;
    std::vector<Camera> cameras;
    std::vector<Light> lights;
    /// What of it is already in the nodes' transforms.
    StatedFrame stated;
    std::vector<std::string> ignored;
};

/// A DAE file in UTF-8, without the white space around elements' text at which Assimp stops.
std::string normalise_dae(std::string bytes);

/// An STL file in a form that Assimp reads rightly. Refuses one that is cut short.
std::string normalise_stl(std::string bytes);

} // namespace angara::engine::assimp
