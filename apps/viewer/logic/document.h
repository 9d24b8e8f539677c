#pragma once

#include <functional>

#include "angara/picker.h"
#include "angara/scene.h"
#include "angara/sequence.h"
#include "viewer/logic/catalogue.h"
#include "viewer/logic/history.h"
#include "viewer/logic/viewpoint.h"

namespace angara::viewer {

struct Selection {
    ObjectId object{};
    /// Of the object, and of its mesh.
    std::size_t instance = 0, part = 0;

    bool operator==(const Selection&) const = default;
};

struct Hit {
    Selection what;
    dvec3 point;
};

struct Look {
    /// In stops.
    float exposure = 0;
    std::string tonemap;
};

/// What an image file is for: an input of a material, the face of a lamp, or without a target the sky.
struct ImageUse {
    Target target;
    std::string input;
};

/// An open scene. Edits can be undone, and count as unsaved work. Looking, which is steering the camera, choosing one,
/// exposure and tone mapping, is saved too but is no edit: undo and the question before closing pass over it.
class Document {
public:
    /// The scene has a view. This takes about as long as compiling it. The sequence gives the frame rate and the
    /// shutter to a pose that is chosen later.
    explicit Document(Scene scene, const SequenceOptions& sequence = {});

    const Scene& scene() const { return scene_; }
    /// The object whose camera renders.
    ObjectId view() const { return scene_.view().value(); }
    /// The frame's width over its height.
    double aspect() const;
    /// The scene's; at rest, that of the animation's first frame.
    Pose pose() const { return scene_.pose().value_or(first_pose_); }
    /// When the animation starts, in seconds.
    double start_time() const { return first_pose_.time; }
    const Catalogue& catalogue() const { return catalogue_; }
    const Picker& picker() const { return picker_; }
    const History& history() const { return history_; }

    /// No two documents have the same.
    std::uint64_t id() const { return id_; }
    /// Changes whenever the samples so far have become wrong, also from one document to another.
    std::uint64_t version() const { return version_; }
    /// Changes with the catalogue. References into that do not outlast a `restructure`, an undo or a redo.
    std::uint64_t structure() const { return structure_; }
    /// Whether the last change came from a drag or the like, so that more will follow.
    bool is_in_motion() const { return steered_ || in_gesture_; }
    /// A copy of the scene in which the object that is being dragged is moving, and which has a camera for the view
    /// from outside; nothing where the scene is shown as it is.
    std::optional<Scene> shown_scene() const;

    /// As `History::apply`. Where the scene refuses the value, or the pose would override it, it sets `refusal`
    /// instead.
    void edit(std::string label, const Change& change);
    void end_gesture();
    /// One step that may change anything, such as adding objects. `change` gets a copy of the scene, must leave it a
    /// view, and may select one of its objects as its last act. An `Error` that it throws sets `refusal`.
    void restructure(std::string label, const std::function<void(Scene&)>& change);
    void undo() { step(&History::undo, history_.undoes_all()); }
    void redo() { step(&History::redo, history_.redoes_all()); }
    /// As in `History`.
    void mark_saved(std::uint64_t step) { history_.mark_saved(step); }

    /// From where the picture is seen, and the same for the camera. They differ while the view is outside.
    Viewpoint viewpoint() const;
    Viewpoint camera_viewpoint() const;
    /// From outside, the subject, the lamps and the camera are seen together, and steering leaves the camera alone.
    bool is_outside() const { return outside_.has_value(); }
    void set_outside(bool is_outside);
    /// A camera that the pose places is left, for a view from outside.
    void steer(const Viewpoint& to);
    /// Goes back to the camera from outside; else puts that back where it was loaded or last edited.
    void reset_view();
    /// The object has a camera. The last one goes back to its place.
    void look_through(ObjectId object);
    Look look() const { return {scene_.exposure(), scene_.tonemap()}; }
    void set_look(const Look& look);
    /// Takes over how an earlier version of the same file was looked at, and its selection.
    void continue_from(const Document& earlier);

    /// As the AOV "object-id" names it.
    std::string path_of(const Selection& what) const;
    std::optional<Hit> pick(const dvec2& place) const;
    /// Orbits about what is at this place of the frame from now on, and focuses a lens on it.
    std::optional<Hit> focus(const dvec2& place);
    /// Around an object and its descendants, or around all but the set pieces; a point where they have no mesh.
    Corners box_of(std::optional<ObjectId> object) const;
    /// The whole scene, where nothing is selected.
    void frame_selection();
    /// In the pose. The identity where there is no object.
    dmat4 world_transform(std::optional<ObjectId> object) const;

    std::optional<Selection> selection;
    /// Why an edit was not made. Whoever shows it clears it.
    std::string refusal;
    /// What the user wants to choose an image for. Whoever asks for the file clears it.
    std::optional<ImageUse> image_request;

private:
    /// What steering changes in the scene.
    struct Home {
        Transform transform;
        float height;
        dvec3 pivot;
    };

    Camera view_camera() const { return scene_.camera(view()).value(); }
    Home present_view() const { return {scene_.transform(view()), view_camera().height, pivot_}; }
    void place_view(const Home& place);
    void replace_scene(const std::function<void()>& replace, bool keeps_view);
    void find_pivot();
    void step(const Change* (History::*undo_or_redo)(Scene&), bool replaces_all);
    void after(const Change* change);
    void touch(bool steered = false);

    Scene scene_;
    Catalogue catalogue_;
    Picker picker_;
    History history_;
    Pose first_pose_;
    /// The transforms that the scene's pose overrides.
    std::map<ObjectId, Transform> posed_;
    std::uint64_t id_ = 0, version_ = 0, structure_ = 0;
    bool steered_ = false, in_gesture_ = false;
    /// As in `Viewpoint`.
    dvec3 pivot_{0, 0, -1};
    /// Set while the camera is away from it.
    std::optional<Home> home_;
    std::optional<Viewpoint> outside_;
    /// The last object that `path_of` was asked about, and its path, which takes long to find in a large scene.
    mutable std::optional<std::pair<ObjectId, std::string>> known_path_;
    bool chose_camera_ = false, chose_look_ = false;
};

} // namespace angara::viewer
