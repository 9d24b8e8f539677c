// FBX's takes. Each is a stack of layers, whose curves drive objects' properties.
#pragma once

#include <array>
#include <map>
#include <vector>

#include <glm/gtc/quaternion.hpp>

#include "import/fbx/document.h"
#include "import/interchange/curve.h"
#include "import/source_file.h"

namespace angara::engine::fbx {

using interchange::Drivers;
using interchange::Moment;
using interchange::Varying;

/// From angles in degrees about X, Y and Z. `order` is a `RotationOrder`; at 0, X turns first and Z last.
glm::dquat euler_rotation(const dvec3& degrees, std::int64_t order = 0);

/// A property of up to three numbers, as it was saved and as each take has it.
class Property {
public:
    dvec3 at(const Moment& moment) const { return blend(moment, false); }
    double number_at(const Moment& moment) const { return at(moment).x; }
    /// Layers may combine scales and rotations otherwise than other numbers.
    dvec3 scale_at(const Moment& moment) const { return blend(moment, true); }
    glm::dquat rotation_at(const Moment& moment, std::int64_t order) const;

    const Drivers& drivers() const { return drivers_; }

private:
    friend class Animations;

    /// What one layer says.
    struct Layer {
        enum class Mode { adds, replaces, mixes };
        Mode mode = Mode::replaces;
        /// In percent.
        double weight = 100;
        const interchange::Curve* weight_curve = nullptr;
        bool multiplies_scales = true, composes_rotations = true;
        /// A number without a curve has its value here.
        dvec3 fixed{0};
        std::array<const interchange::Curve*, 3> curves{};

        dvec3 value_at(double time) const;
        double weight_at(double time) const;
    };

    const std::map<std::size_t, Layer>& layers_at(const Moment& moment) const;
    dvec3 blend(const Moment& moment, bool is_scale) const;

    dvec3 saved_{0};
    /// By take, and by the place in its stack.
    std::map<std::uint32_t, std::map<std::size_t, Layer>> layers_;
    Drivers drivers_;
};

class Animations {
public:
    /// A curve that is broken is left out with a warning.
    Animations(const Document& document, SourceFile& source);

    const std::vector<interchange::Take>& takes() const { return takes_; }

    /// It must not outlive this.
    Property property(const Object& object, std::string_view name, const dvec3& fallback) const;
    Property property(const Object& object, std::string_view name, double fallback) const {
        return property(object, name, dvec3{fallback});
    }

private:
    struct Place {
        std::uint32_t take = 0;
        std::size_t level = 0;
    };

    void read_curves(SourceFile& source);
    std::array<const interchange::Curve*, 3> curves_of(const Object& curve_node) const;
    Property::Layer read_layer(const Object& layer, std::size_t level) const;

    const Document& document_;
    std::vector<interchange::Take> takes_;
    std::map<const Object*, interchange::Curve> curves_;
    /// For each layer.
    std::map<const Object*, std::vector<Place>> places_;
};

} // namespace angara::engine::fbx
