// COLLADA's skins and morphs.
#pragma once

#include "import/dae/animations.h"
#include "import/interchange/deformation.h"

namespace angara::engine::dae {

/// The `<geometry>` that an instance shows, and the `<skin>` and `<morph>` that deform it. Any may be null.
struct Controlled {
    Element geometry, skin, morph;
};

class Controllers {
public:
    Controllers(const Document& document, Animations& animations);

    /// For an `<instance_geometry>` or an `<instance_controller>`.
    Controlled follow(const Element& instance) const;

    /// From the mesh's space to the one in which the skin was bound.
    dmat4 bind_shape(const Element& skin) const;

    /// `scene_node` gives the place in the scene of a `<node>`, if it has one.
    interchange::Deformation read(const Element& instance, const Controlled& controlled,
                                  const std::function<std::optional<std::uint32_t>(const Element&)>& scene_node);

    /// The `<node>` of each of the skin's joints, or null.
    std::vector<Element> find_joints(const Element& instance, const Element& skin) const;

private:
    interchange::Skin read_skin(const Element& skin, const std::vector<std::optional<std::uint32_t>>& nodes) const;
    void read_morph(const Controlled& controlled, interchange::Deformation& deformation);

    const Document& document_;
    Animations& animations_;
    /// By the geometry that each starts from.
    std::map<Element, Element> morphs_;
    /// All nodes, by their scoped IDs and by their names.
    std::map<std::string_view, Element> by_sid_, by_name_;
};

} // namespace angara::engine::dae
