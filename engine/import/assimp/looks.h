// What Assimp found of a DAE file's materials and lamps, as plain values that can leave the reader, in which it ran.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scene/light.h"
#include "scene/texture.h"

namespace angara::engine::assimp {

enum class Slot { diffuse, specular, emission, opacity, bump };

struct MapRecord {
    Slot slot = Slot::diffuse;
    std::string name;
    /// Into `Looks::images`, for one that is embedded.
    std::optional<std::uint32_t> image;
    /// Without its bitmap and its UV set.
    Texture texture;
};

struct MaterialRecord {
    struct Values {
        vec3 diffuse{0.5f}, specular{0}, emission{0};
        float shininess = 0;
        /// As earlier releases had it.
        float opacity = 1;
        bool has_highlight = false, double_sided = false;
    };
    std::string id;
    Values values;
    std::vector<MapRecord> maps;
};

struct Looks {
    std::vector<MaterialRecord> materials;
    /// The bytes of embedded image files.
    std::vector<std::string> images;
    /// Those that can be rendered, each named by its ID.
    std::vector<Light> lights;
};

} // namespace angara::engine::assimp
