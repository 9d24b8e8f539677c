#include "import/fbx/optics.h"

#include <algorithm>
#include <cmath>

#include "import/interchange/node_pose.h"
#include "scene/orientation.h"

namespace angara::engine::fbx {
namespace {

using interchange::merge;

/// The width of the picture over its height, if the camera states it.
std::optional<double> picture_aspect(const Properties& camera) {
    const double width = camera.real("AspectWidth", camera.real("AspectW", 0));
    const double height = camera.real("AspectHeight", camera.real("AspectH", 0));
    if (!(width > 0 && height > 0)) return std::nullopt;
    // Where only one side is fixed, the other's number is the ratio.
    constexpr int fixed_width = 3, fixed_height = 4;
    const std::int64_t mode = camera.integer("AspectRatioMode", 0);
    return mode == fixed_width ? 1 / height : (mode == fixed_height ? width : width / height);
}

/// A camera's optics. Its defaults are the SDK's.
class Lens {
public:
    /// `metres_per_zoom` is the extent of a parallel view at an `OrthoZoom` of 1.
    Lens(const Animations& animations, const Object& camera, double metres_per_zoom)
        : given_(camera.properties), metres_per_zoom_(metres_per_zoom),
          film_(given_.real("FilmWidth", 0.816), given_.real("FilmHeight", 0.612)),
          aspect_(picture_aspect(given_).value_or(film_.x / film_.y)),
          mode_(static_cast<Mode>(std::clamp<std::int64_t>(given_.integer("ApertureMode", 2), 0, 3))),
          is_parallel_(given_.integer("CameraProjectionType", 0) == 1) {
        if (is_parallel_) {
            zoom_ = animations.property(camera, "OrthoZoom", 1);
        } else if (mode_ == Mode::focal_length) {
            zoom_ = animations.property(camera, "FocalLength", 34.89);
        } else if (mode_ == Mode::both_angles) {
            zoom_ = animations.property(camera, "FieldOfViewY", 40);
        } else {
            zoom_ = animations.property(camera, "FieldOfView", 25.115);
        }
    }

    const Drivers& drivers() const { return zoom_.drivers(); }

    /// Earlier releases took `FieldOfView` for the horizontal angle, and kept the height in a picture of another shape.
    bool was_read_otherwise() const {
        const Camera now = at({});
        const double aspect = given_.real("AspectWidth", 1) / given_.real("AspectHeight", 1);
        const double slope = std::tan(glm::radians(given_.real("FieldOfView", 1)) / 2) / aspect;
        return is_parallel_ || now.focal_length || now.shift.x != 0 || now.shift.y != 0 ||
               !(std::abs(now.fov - glm::degrees(2 * std::atan(slope))) < 1e-3);
    }

    Camera at(const Moment& moment) const {
        const double zoom = zoom_.number_at(moment);
        if (is_parallel_) {
            return interchange::orthographic_camera(zoom * metres_per_zoom_,
                                                    fitted_side().value_or(SensorFit::horizontal), aspect_);
        }
        if (mode_ != Mode::focal_length) {
            const SensorFit side = mode_ == Mode::horizontal_angle ? SensorFit::horizontal : SensorFit::vertical;
            return interchange::perspective_camera(std::tan(glm::radians(zoom) / 2), side, aspect_);
        }
        // Without a fit the film fills the picture, as it does by default in Maya.
        const SensorFit side =
            fitted_side().value_or(aspect_ > film_.x / film_.y ? SensorFit::horizontal : SensorFit::vertical);
        const double inches = side == SensorFit::horizontal ? film_.x : film_.y;
        constexpr double millimetres_per_inch = 25.4;
        Camera camera = interchange::perspective_camera(inches * millimetres_per_inch / (2 * zoom), side, aspect_);
        const double height = side == SensorFit::horizontal ? inches / aspect_ : inches;
        const vec2 shift = glm::dvec2{given_.real("FilmOffsetX", 0), given_.real("FilmOffsetY", 0)} / height;
        if (std::isfinite(shift.x + shift.y)) camera.shift = to_public(shift);
        return camera;
    }

private:
    enum class Mode { both_angles, horizontal_angle, vertical_angle, focal_length };

    /// Along which the film spans the picture.
    std::optional<SensorFit> fitted_side() const {
        constexpr int vertical = 1, horizontal = 2, fill = 3, overscan = 4;
        const std::int64_t fit = given_.integer("GateFit", 0);
        if (fit < vertical || fit > overscan) return std::nullopt;
        const bool is_wider = aspect_ > film_.x / film_.y;
        const bool spans_width = fit == horizontal || (fit == fill && is_wider) || (fit == overscan && !is_wider);
        return spans_width ? SensorFit::horizontal : SensorFit::vertical;
    }

    const Properties& given_;
    double metres_per_zoom_;
    /// In inches.
    glm::dvec2 film_;
    double aspect_;
    Mode mode_;
    bool is_parallel_;
    /// The one number that decides how much it sees.
    Property zoom_;
};

/// Nothing for a type that is not read.
std::optional<Varying<Light>> read_lamp(const Animations& animations, const Object& lamp) {
    constexpr std::array types{LightType::point, LightType::sun, LightType::spot};
    const Properties& given = lamp.properties;
    const std::int64_t type = given.integer("LightType", 0);
    if (type < 0 || type >= std::ssize(types)) return std::nullopt;
    Light light{.type = types.at(type)};
    if (light.type == LightType::spot) {
        // The file has the whole angles, and early files have other names for them.
        light.outer_angle = std::clamp(given.real("OuterAngle", given.real("Cone angle", 45)) / 2, 0.0, 90.0);
        light.inner_angle = std::clamp(given.real("InnerAngle", given.real("HotSpot", 0)) / 2, 0.0, light.outer_angle);
    }
    const Property color = animations.property(lamp, "Color", 1), percent = animations.property(lamp, "Intensity", 100);
    Varying<Light> varying{[=](const Moment& moment) {
        Light then = light;
        set_emission(then, glm::max(color.at(moment) * percent.number_at(moment) / 100.0, 0.0));
        return then;
    }};
    merge(varying.drivers, color.drivers());
    merge(varying.drivers, percent.drivers());
    return varying;
}

class OpticsReader {
public:
    OpticsReader(const Document& document, const Animations& animations, const Hierarchy& hierarchy, const dmat4& frame,
                 interchange::ModelBuilder& builder, const SourceFile& source)
        : document_(document), animations_(animations), hierarchy_(hierarchy), frame_(frame), builder_(builder),
          source_(source) {}

    /// It looks along its node's +X, with +Y up.
    void add_camera(const FileNode& node, const Object& camera) {
        // Maya's parallel view is 30 units wide at a zoom of 1. Blender gives the width, in the node's units.
        const double metres_per_zoom = document_.is_from_blender()
                                           ? glm::length((frame_ * world_transform_of(node).at({}))[1])
                                           : 30 * glm::length(frame_[1]);
        const Lens lens{animations_, camera, metres_per_zoom};
        if (lens.was_read_otherwise()) interchange::note_lens_correction(source_);
        builder_.set_camera(add_holder(node, {1, 0, 0}, {0, 1, 0}, animations_.property(camera, "Roll", 0)),
                            {[&](const Moment& moment) { return lens.at(moment); }, lens.drivers()});
    }

    /// It shines along its node's -Y.
    void add_lamp(const FileNode& node, const Varying<Light>& lamp) {
        builder_.set_lamp(add_holder(node, {0, -1, 0}, {0, 0, -1}, {}), lamp, visibility_of(node));
    }

private:
    /// Where the node has a target, the holder turns towards that.
    std::uint32_t add_holder(const FileNode& node, const dvec3& forward, const dvec3& up, const Property& roll) {
        const dmat4 own = facing({}, forward, up);
        const FileNode* target = hierarchy_.find(node.object.input("Model", "LookAtProperty"));
        if (target == nullptr) return builder_.add_node(node.object.name, node.index, own);

        const FileNode* above = hierarchy_.find(node.object.input("Model", "UpVectorProperty"));
        const Varying<dmat4> world = world_transform_of(node), aim = world_transform_of(*target);
        const Varying<dmat4> zenith = above != nullptr ? world_transform_of(*above) : Varying<dmat4>{};
        const auto turned = [&](const Moment& moment) {
            const dmat4 to_node = glm::inverse(world.at(moment));
            const dvec3 wanted = glm::normalize(dvec3{to_node * aim.at(moment)[3]});
            // Most exporters have turned the node already, and know best how it rolls.
            if (!(glm::distance(wanted, forward) > 1e-3)) return own;
            const dvec3 upwards{to_node * (zenith.at ? zenith.at(moment)[3] : glm::inverse(frame_)[1])};
            return glm::rotate(facing({}, wanted, upwards), -glm::radians(roll.number_at(moment)), dvec3{0, 0, 1});
        };
        if (turned({}) != own) source_.note_correction(1, "an FBX camera or lamp now faces its target");
        Varying<NodePose> motion{[&](const Moment& moment) { return interchange::decompose(turned(moment)); }};
        for (const Drivers* more : {&world.drivers, &aim.drivers, &zenith.drivers, &roll.drivers()})
            merge(motion.drivers, *more);
        return builder_.add_node(node.object.name, node.index, turned({}), motion);
    }

    const Document& document_;
    const Animations& animations_;
    const Hierarchy& hierarchy_;
    const dmat4& frame_;
    interchange::ModelBuilder& builder_;
    const SourceFile& source_;
};

} // namespace

void add_cameras_and_lamps(const Document& document, const Animations& animations, const Hierarchy& hierarchy,
                           const dmat4& frame, interchange::ModelBuilder& builder, SourceFile& source) {
    OpticsReader reader{document, animations, hierarchy, frame, builder, source};
    for (const FileNode& node : hierarchy.nodes()) {
        for (const Object* camera : node.object.parts("NodeAttribute", "Camera")) reader.add_camera(node, *camera);
        for (const Object* given : node.object.parts("NodeAttribute", "Light")) {
            if (!builder.ever_shows(interchange::constant(given->properties.integer("CastLight", 1) != 0))) continue;
            if (const auto lamp = read_lamp(animations, *given)) {
                reader.add_lamp(node, *lamp);
            } else {
                source.ignore("area and volume lights");
            }
        }
    }
}

} // namespace angara::engine::fbx
