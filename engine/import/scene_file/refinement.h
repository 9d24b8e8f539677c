// An object's keys "subdivision" and "displacement", and the shape "polygons".
#pragma once

#include <map>

#include "import/scene_file/inputs.h"

namespace angara::engine::scene_file {

/// Refines the meshes of one scene file's objects.
class Refiner {
public:
    Refiner(const Json& root, SourceFile source) : maps_(root["maps"]), source_(std::move(source)) {}

    /// The same for objects that refine alike, and empty for one that does not.
    static std::string key_of(const Json& object);

    /// That of the object's "shape".
    std::shared_ptr<const Geometry> shape(const Json& object);

    /// Those of the object's "model", in their order.
    std::vector<Mesh> meshes(const Json& object, const Scene& model);

private:
    struct Job;

    void run(const Json& object, Job& job);

    Json maps_;
    SourceFile source_;
    /// Made so far.
    std::uint64_t triangles_ = 0;
};

} // namespace angara::engine::scene_file
