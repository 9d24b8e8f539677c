#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "import/interchange/deformation.h"
#include "import/source_file.h"

namespace angara::engine::interchange {

/// From this distance on, a float rounds by a hundredth of the file's unit.
inline constexpr double far_in_units = 1e5;

/// A shape where a node shows it.
struct PlacedShape {
    std::shared_ptr<const Shape> shape;
    /// For each of its parts.
    std::vector<std::optional<std::uint32_t>> materials;
    /// To the node's space. The node's children do not inherit it.
    dmat4 transform{1};
    Deformation deformation;
};

/// A perspective camera whose view spans `side`, with this tangent of half the angle there.
Camera perspective_camera(double slope, SensorFit side, std::optional<double> aspect);
/// The same for a parallel view of this extent, in metres.
Camera orthographic_camera(double extent, SensorFit side, std::optional<double> aspect);
/// For a camera that earlier releases gave another view.
void note_lens_correction(const SourceFile& source);

/// Makes a scene with its rig from what the readers of FBX and DAE find. It samples a `Varying` before it returns.
class ModelBuilder {
public:
    /// How many levels of nodes a reader follows.
    static constexpr std::size_t deepest_nesting = 1000;

    /// `frame` leads from the file's space to metres with Y up, and scales evenly.
    ModelBuilder(SourceFile& source, Budget& budget, std::vector<Take> takes, const dmat4& frame);

    /// For the materials.
    Scene& scene() { return scene_; }

    /// `motion` counts only where it has drivers.
    std::uint32_t add_node(std::string name, std::optional<std::uint32_t> parent, const dmat4& transform,
                           const Varying<NodePose>& motion = {});

    /// False for a mesh or a lamp that is hidden throughout, and need not be read.
    bool ever_shows(const Varying<bool>& is_visible) const;

    /// The node must have no children.
    void set_camera(std::uint32_t node, const Varying<Camera>& camera);
    void set_lamp(std::uint32_t node, const Varying<Light>& lamp, const Varying<bool>& is_visible);

    /// Once for a node, after all calls of `add_node`. Its visibility does not reach the node's children.
    void set_shapes(std::uint32_t node, std::vector<PlacedShape> shapes, const Varying<bool>& is_visible);

    /// Says that a skin may follow this node. Before `set_shapes`.
    void mark_as_joint(std::uint32_t node) { is_followed_.at(node) = true; }

    /// Poses skins and morph targets as the file was saved, and gives the lamps their unit.
    Scene finish();

private:
    using Numbers = std::function<std::vector<double>(const Moment&)>;
    void for_each_track(const Drivers& drivers, const Numbers& numbers_at,
                        const std::function<void(Animation&, const Track&)>& use);
    void animate(std::uint32_t node, Animated what, const Drivers& drivers, const Numbers& numbers_at);

    std::uint32_t append_node(std::string name, std::optional<std::uint32_t> parent, const dmat4& transform);
    void set_visibility(std::uint32_t node, const Varying<bool>& is_visible);
    dvec3 far_origin(std::optional<std::uint32_t> parent, const dvec3& translation) const;
    void move_transform_into_points(PlacedShape& placed);
    void set_mesh(std::uint32_t node, const std::vector<const PlacedShape*>& shapes);
    void pose_meshes();
    void give_lamps_units();

    SourceFile& source_;
    Budget& budget_;
    std::vector<Take> takes_;
    dmat4 frame_;
    Scene scene_;
    /// It has an animation for each take until `finish`.
    Rig rig_;
    /// For each node, whether a child or a skin depends on its transform.
    std::vector<bool> is_followed_;
    std::map<std::vector<std::pair<const Geometry*, std::optional<std::uint32_t>>>, std::uint32_t> shared_meshes_;
    /// For each shape, its copies whose points have taken a transform.
    std::map<std::pair<const Shape*, std::array<double, 16>>, std::shared_ptr<const Shape>> moved_shapes_;
    /// By node: those whose skins use dual quaternions.
    std::map<std::uint32_t, PlacedShape> dual_skins_;
};

} // namespace angara::engine::interchange
