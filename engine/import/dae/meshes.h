#pragma once

#include "import/dae/document.h"
#include "import/interchange/shape.h"

namespace angara::engine::dae {

struct FileMesh {
    struct Part {
        /// What an instance binds a material to.
        std::string_view symbol;
        /// The `set` of each of its UV inputs.
        std::vector<std::uint32_t> uv_sets;
    };

    std::shared_ptr<const interchange::Shape> shape;
    /// One for each of the shape's.
    std::vector<Part> parts;
};

/// x, y and z for each point of a `<geometry>`.
std::vector<double> read_points(const Document& document, const Element& geometry);

/// One that is no `<mesh>` has no parts.
FileMesh read_mesh(const Document& document, const Element& geometry);

} // namespace angara::engine::dae
