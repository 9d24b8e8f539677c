#pragma once

#include <variant>

#include "session/shot.h"

namespace angara::viewer {

/// A new value for one part of a shot: a node's transform, a material, a lamp, a camera, the sky, the fog or the
/// settings.
struct Change {
    std::variant<glm::dmat4, engine::Material, engine::Light, engine::Camera, std::optional<engine::Sky>,
                 std::optional<engine::Fog>, RenderSettings>
        value;
    /// Into the scene's list of such parts. The default material follows the others.
    std::uint32_t index = 0;
};

/// The edits of one shot, for undo and redo. A step holds only the part that it replaced.
class History {
public:
    /// Until `end_gesture`, changes to the same part with the same label make one step.
    void apply(engine::Shot& shot, std::string label, Change change);
    void end_gesture() { in_gesture_ = false; }
    /// The node whose transform the present gesture changes.
    std::optional<std::uint32_t> dragged_node() const;

    /// Both return what they replaced, or null where there is no step.
    const Change* undo(engine::Shot& shot) { return transfer(shot, done_, undone_); }
    const Change* redo(engine::Shot& shot) { return transfer(shot, undone_, done_); }
    /// Empty where there is no step.
    std::string undo_label() const { return done_.empty() ? "" : done_.back().label; }
    std::string redo_label() const { return undone_.empty() ? "" : undone_.back().label; }

    /// Names the step that the shot is at.
    std::uint64_t position() const { return done_.empty() ? 0 : done_.back().number; }
    void mark_saved(std::uint64_t step) { saved_ = step; }
    /// Whether the shot is at another step than when it was loaded or last saved.
    bool is_modified() const { return position() != saved_; }

private:
    struct Step {
        std::uint64_t number;
        std::string label;
        /// The value that the shot does not hold now.
        Change other;
    };

    const Change* transfer(engine::Shot& shot, std::vector<Step>& from, std::vector<Step>& to);

    std::vector<Step> done_, undone_;
    std::uint64_t steps_ = 0, saved_ = 0;
    bool in_gesture_ = false;
};

} // namespace angara::viewer
