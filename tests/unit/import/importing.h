#pragma once

#include <string>

#include "image/png.h"
#include "import/import.h"
#include "support/scratch.h"

namespace angara::test {

/// A folder to write files into, and what importing them said.
struct Importing {
    Scratch scratch;
    std::string messages;
    engine::ImportOptions options{
        .log = {[this](LogLevel, std::string_view text) { messages.append(text) += '\n'; }, LogLevel::notice}};

    engine::ImportedScene import_file(const std::string& name, std::string_view bytes) const {
        return engine::import_scene(scratch.write(name, bytes), options);
    }

    /// One texel.
    void write_png(const std::string& name, const std::vector<int>& samples) const {
        engine::Bitmap bitmap{name, 1, 1, static_cast<int>(samples.size())};
        for (const int sample : samples) bitmap.samples.push_back(static_cast<std::byte>(sample));
        scratch.write(name, engine::encode_png(bitmap));
    }
};

inline const engine::Geometry& first_geometry(const engine::Scene& scene) {
    return *scene.meshes.at(0).parts.at(0).geometry;
}

inline bool near(const engine::vec3& a, const engine::vec3& b) { return glm::distance(a, b) < 1e-4f; }

/// Each triangle's area times its normal.
inline std::vector<engine::vec3> areas_of(const engine::Geometry& geometry) {
    std::vector<engine::vec3> areas;
    const auto& p = geometry.positions;
    areas.reserve(geometry.triangles.size());
    for (const engine::uvec3& t : geometry.triangles)
        areas.push_back(0.5f * glm::cross(p[t.y] - p[t.x], p[t.z] - p[t.x]));
    return areas;
}

} // namespace angara::test
