#pragma once

#include "viewer/logic/history.h"
#include "viewer/logic/picking.h"

namespace angara::viewer {

/// An open scene. Edits can be undone, and count as unsaved work. Looking, which is steering the camera, choosing one,
/// exposure and tone mapping, is saved too but is no edit: undo and the question before closing pass over it.
class Document {
public:
    /// The shot has a view. This takes about as long as compiling it.
    explicit Document(engine::Shot shot);

    const engine::Shot& shot() const { return shot_; }
    const engine::Scene& scene() const { return shot_.scene; }
    const Catalogue& catalogue() const { return catalogue_; }
    const History& history() const { return history_; }

    /// No two documents have the same.
    std::uint64_t id() const { return id_; }
    /// Changes whenever the samples so far have become wrong, also from one document to another.
    std::uint64_t version() const { return version_; }
    /// Whether the last change came from a drag or the like, so that more will follow.
    bool is_in_motion() const { return steered_ || in_gesture_; }
    /// The scene, in which an object that is being dragged `moves`.
    engine::Scene scene_to_render() const;

    /// As `History::apply`.
    void edit(std::string label, Change change);
    void end_gesture();
    void undo() { after(history_.undo(shot_)); }
    void redo() { after(history_.redo(shot_)); }
    /// As in `History`.
    void mark_saved(std::uint64_t step) { history_.mark_saved(step); }

    Viewpoint viewpoint() const;
    void steer(const Viewpoint& to);
    /// Puts the camera back where it was loaded or last edited.
    void reset_view();
    /// The node has a camera. The last one goes back to its place.
    void look_through(std::uint32_t node);
    void set_look(float exposure, engine::Tonemap tonemap);
    /// Takes over how an earlier version of the same file was looked at, and its selection.
    void continue_from(const Document& earlier);

    std::optional<Hit> pick(const dvec2& place) const;
    /// Orbits about what is at this place of the frame from now on, and focuses a lens on it.
    std::optional<Hit> focus(const dvec2& place);
    /// Around a node and its descendants, or around all; a point where they have no mesh.
    Corners box_of(std::optional<std::uint32_t> node) const;
    /// The whole scene, where nothing is selected.
    void frame_selection();

    std::optional<Selection> selection;

private:
    /// What steering changes in the scene.
    struct Home {
        dmat4 transform;
        float height;
        dvec3 pivot;
    };

    engine::Node& view_node() { return shot_.scene.nodes[*shot_.scene.view]; }
    engine::Camera& view_camera() { return shot_.scene.cameras[*view_node().camera]; }
    void find_pivot();
    void after(const Change* change);
    void touch(bool steered = false);

    engine::Shot shot_;
    const Catalogue catalogue_;
    History history_;
    std::uint64_t id_ = 0, version_ = 0;
    bool steered_ = false, in_gesture_ = false;
    /// As in `Viewpoint`.
    dvec3 pivot_{0, 0, -1};
    /// Set while the camera is away from it.
    std::optional<Home> home_;
    bool chose_camera_ = false, chose_look_ = false;
};

} // namespace angara::viewer
