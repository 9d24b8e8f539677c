#pragma once

#include <variant>

#include "angara/scene.h"

namespace angara::viewer {

/// Nothing for what a scene has only one of.
using Target = std::variant<std::monostate, ObjectId, MaterialId>;

/// What takes the place of the sky behind the subject.
struct Backing {
    bool shadow_ground = false;
    /// sRGB-encoded.
    std::optional<Vec3> background;
};

inline Backing backing_of(const Scene& scene) { return {scene.shadow_ground(), scene.background()}; }

/// As `Scene::set_settings`, but the transparency that a ground brings does not outlast the ground.
void change_settings(Scene& scene, RenderSettings settings);

/// A new value for one part of a scene, such as an object's transform, a material or the sky; or for all of it.
struct Change {
    std::variant<Transform, Material, Light, Camera, std::optional<Sky>, std::optional<Fog>, RenderSettings,
                 std::optional<Pose>, Backing, Scene>
        value;
    Target target;

    /// The object whose transform it is, if it is one.
    std::optional<ObjectId> moved_object() const {
        return std::holds_alternative<Transform>(value) ? std::optional{std::get<ObjectId>(target)} : std::nullopt;
    }
};

/// The edits of one scene, for undo and redo. A step holds only the part that it replaced.
class History {
public:
    /// Until `end_gesture`, changes to the same part with the same label make one step. Throws an input error for
    /// an impossible value, and then changes nothing.
    void apply(Scene& scene, std::string label, Change change);
    void end_gesture() { in_gesture_ = false; }
    /// The object whose transform the present gesture changes.
    std::optional<ObjectId> dragged_object() const;

    /// Both return what they replaced, or null where there is no step. They throw as `apply` does.
    const Change* undo(Scene& scene) { return transfer(scene, done_, undone_); }
    const Change* redo(Scene& scene) { return transfer(scene, undone_, done_); }
    /// Whether that step replaces the whole scene.
    bool undoes_all() const { return replaces_all(done_); }
    bool redoes_all() const { return replaces_all(undone_); }
    /// Empty where there is no step.
    std::string undo_label() const { return done_.empty() ? "" : done_.back().label; }
    std::string redo_label() const { return undone_.empty() ? "" : undone_.back().label; }

    /// Names the step that the scene is at.
    std::uint64_t position() const { return done_.empty() ? 0 : done_.back().number; }
    void mark_saved(std::uint64_t step) { saved_ = step; }
    /// Whether the scene is at another step than when it was loaded or last saved.
    bool is_modified() const { return position() != saved_; }

private:
    struct Step {
        std::uint64_t number;
        std::string label;
        /// The value that the scene does not hold now.
        Change other;
    };

    static bool replaces_all(const std::vector<Step>& steps) {
        return !steps.empty() && std::holds_alternative<Scene>(steps.back().other.value);
    }
    const Change* transfer(Scene& scene, std::vector<Step>& from, std::vector<Step>& to);

    std::vector<Step> done_, undone_;
    std::uint64_t steps_ = 0, saved_ = 0;
    bool in_gesture_ = false;
};

} // namespace angara::viewer
