#include "viewer/logic/document.h"

#include <algorithm>
#include <atomic>

#include <glm/matrix.hpp>

#include "angara/error.h"
#include "angara/inspection.h"
#include "viewer/logic/scene_files.h"

namespace angara::viewer {
namespace {

/// The object of `own` that has the name and the ancestors' names of one in `other`; with the same ID, if that fits.
std::optional<ObjectId> counterpart(const Catalogue& own, const Catalogue& other, ObjectId object) {
    const auto matches = [&](std::optional<ObjectId> a) {
        std::optional<ObjectId> b = object;
        for (; a && b; a = own[*a].parent, b = other[*b].parent) {
            if (own[*a].label != other[*b].label) return false;
        }
        return !a && !b;
    };
    if (own.objects.contains(object) && matches(object)) return object;
    const auto found = std::ranges::find_if(own.all, matches);
    return found != own.all.end() ? std::optional{*found} : std::nullopt;
}

} // namespace

Document::Document(Scene scene, const SequenceOptions& sequence)
    : scene_(std::move(scene)), catalogue_(scene_), picker_(scene_),
      first_pose_(
          first_pose(scene_, {.fps = sequence.fps, .shutter = sequence.shutter, .forces_fps = sequence.forces_fps})),
      posed_(inspect_pose(scene_)) {
    find_pivot();
    touch();
    id_ = structure_ = version_;
}

double Document::aspect() const {
    const RenderSettings settings = scene_.settings();
    return 1.0 * settings.width / settings.height;
}

std::optional<Scene> Document::shown_scene() const {
    const std::optional<ObjectId> object = history_.dragged_object();
    if (!object && !outside_) return std::nullopt;
    Scene copy = scene_;
    if (object) copy.set_moving(*object, true);
    if (outside_) copy.add_camera("view from outside", outside_->camera, from_glm(outside_->pose()));
    return copy;
}

void Document::edit(std::string label, const Change& change) {
    if (const std::optional<ObjectId> object = change.moved_object(); object && scene_.pose()) {
        const Catalogue::ObjectEntry& entry = catalogue_[*object];
        if (posed_.contains(*object) || entry.has_skin) {
            refusal = "the animation places \"" + entry.label + "\"; choose \"At rest\", or move a group that holds " +
                      (entry.has_skin ? "its skeleton" : "it");
            return;
        }
    }
    try {
        history_.apply(scene_, std::move(label), change);
    } catch (const Error& error) {
        refusal = error.what();
        return;
    }
    after(&change);
    in_gesture_ = true;
}

void Document::end_gesture() {
    if (history_.dragged_object()) touch();
    history_.end_gesture();
    in_gesture_ = false;
}

void Document::restructure(std::string label, const std::function<void(Scene&)>& change) {
    end_gesture();
    Scene changed = scene_;
    try {
        change(changed);
    } catch (const Error& error) {
        refusal = error.what();
        return;
    }
    replace_scene([&] { history_.apply(scene_, std::move(label), {std::move(changed)}); }, false);
    history_.end_gesture();
}

/// Looking is no edit, so it carries over to the new scene, and the old one is kept with its camera at home.
void Document::replace_scene(const std::function<void()>& replace, bool keeps_view) {
    const ObjectId camera = view();
    const Home present = present_view();
    const Look seen = look();
    const std::size_t objects = catalogue_.all.size();
    if (home_) place_view(*home_);
    replace();

    catalogue_ = Catalogue{scene_};
    posed_ = inspect_pose(scene_);
    if (catalogue_.all.size() > objects) picker_ = Picker{scene_};
    if (chose_look_) set_look(seen);
    const ObjectId chosen = view();
    const bool has_camera = std::ranges::count(catalogue_.cameras, camera) > 0;
    const bool stays = has_camera && (keeps_view || chosen == camera);
    if (has_camera) scene_.set_view(camera);
    if (has_camera && home_) place_view(stays ? present : *home_);
    if (!stays) {
        scene_.set_view(chosen);
        home_.reset();
        outside_.reset();
        find_pivot();
    }

    if (selection && !catalogue_.objects.contains(selection->object)) selection.reset();
    known_path_.reset();
    in_gesture_ = false;
    touch();
    structure_ = version_;
}

dmat4 Document::world_transform(std::optional<ObjectId> object) const {
    if (posed_.empty()) return object ? to_glm(scene_.world_transform(*object)) : dmat4{1};
    dmat4 to_world{1};
    for (; object; object = scene_.parent(*object)) {
        const auto posed = posed_.find(*object);
        to_world = to_glm(posed != posed_.end() ? posed->second : scene_.transform(*object)) * to_world;
    }
    return to_world;
}

Viewpoint Document::viewpoint() const {
    return outside_ ? Viewpoint{outside_->pose(), outside_->camera, aspect(), outside_->pivot} : camera_viewpoint();
}

Viewpoint Document::camera_viewpoint() const { return {world_transform(view()), view_camera(), aspect(), pivot_}; }

void Document::set_outside(bool is_outside) {
    outside_.reset();
    touch();
    if (!is_outside) return;
    const Corners subject = box_of(std::nullopt);
    Viewpoint from{world_transform(view()), {}, aspect(), pivot_};
    dvec3 low = glm::min(subject.front(), from.eye), high = glm::max(subject.back(), from.eye);
    for (const ObjectId lamp : catalogue_.lamps) {
        const dvec3 position = world_transform(lamp)[3];
        low = glm::min(low, position);
        high = glm::max(high, position);
    }
    // From above, since the camera would hide the subject from straight behind.
    from.axes = from.level_axes();
    from.look_around({0.25, 0.85});
    from.frame(corners_of({from_glm(low), from_glm(high)}, dmat4{1}));
    outside_ = from;
}

void Document::steer(const Viewpoint& to) {
    if (outside_ || posed_.contains(view())) {
        if (glm::length(to.eye) < 1e18) outside_ = to;
        return touch(true);
    }
    const Home present = present_view();
    // The object keeps any scale, which its children need.
    const dmat4 parent = world_transform(scene_.parent(view()));
    const dmat4 transform =
        glm::inverse(parent) * to.pose() * glm::inverse(viewpoint().pose()) * parent * to_glm(present.transform);
    for (int column = 0; column < 4; ++column) {
        if (!(glm::length(transform[column]) < 1e18)) return;
    }
    if (!(to.camera.height < 1e18f)) return;
    if (!home_) home_ = present;
    place_view({from_glm(transform), to.camera.height, to.pivot});
    touch(true);
}

void Document::place_view(const Home& place) {
    scene_.set_transform(view(), place.transform);
    if (Camera camera = view_camera(); camera.height != place.height && place.height > 0) {
        camera.height = place.height;
        scene_.set_camera(view(), camera);
    }
    pivot_ = place.pivot;
}

void Document::reset_view() {
    if (outside_) return set_outside(false);
    if (!home_) return;
    place_view(*home_);
    home_.reset();
    touch();
}

void Document::look_through(ObjectId object) {
    outside_.reset();
    reset_view();
    scene_.set_view(object);
    chose_camera_ = true;
    find_pivot();
    touch();
}

void Document::set_look(const Look& look) {
    scene_.set_exposure(look.exposure);
    scene_.set_tonemap(look.tonemap);
    chose_look_ = true;
}

void Document::continue_from(const Document& earlier) {
    if (earlier.chose_look_) set_look(earlier.look());
    if (earlier.chose_camera_) {
        const std::optional<ObjectId> object = counterpart(catalogue_, earlier.catalogue_, earlier.view());
        if (object && catalogue_[*object].has_camera) look_through(*object);
    }
    if (earlier.home_) steer(earlier.camera_viewpoint());
    outside_ = earlier.outside_;
    if (earlier.selection) {
        if (const auto object = counterpart(catalogue_, earlier.catalogue_, earlier.selection->object))
            selection = Selection{*object};
    }
}

std::string Document::path_of(const Selection& what) const {
    if (!known_path_ || known_path_->first != what.object) known_path_.emplace(what.object, scene_.path(what.object));
    const std::string& path = known_path_->second;
    return catalogue_[what.object].has_instances ? path + '#' + std::to_string(what.instance) : path;
}

std::optional<Hit> Document::pick(const dvec2& place) const {
    const Ray ray = viewpoint().ray(place);
    const dvec2 seen = viewpoint().clipped_span(ray);
    const std::optional<SurfaceHit> hit = picker_.pick(scene_, from_glm(ray.at(seen.x)), from_glm(ray.direction));
    if (!hit || glm::distance(ray.origin, to_glm(hit->point)) >= seen.y) return std::nullopt;
    return Hit{{hit->object, hit->instance, hit->part}, to_glm(hit->point)};
}

std::optional<Hit> Document::focus(const dvec2& place) {
    const std::optional<Hit> hit = pick(place);
    if (!hit) return hit;
    (outside_ ? outside_->pivot : pivot_) = viewpoint().to_local(hit->point);
    if (Camera camera = view_camera(); viewpoint().camera.aperture_radius > 0 && pivot_.z < 0) {
        camera.focus_distance = static_cast<float>(-pivot_.z);
        edit("Focus", {camera, view()});
        end_gesture();
    }
    return hit;
}

Corners Document::box_of(std::optional<ObjectId> object) const {
    if (!object && !catalogue_.set_pieces.empty()) {
        Scene subject = scene_;
        for (const ObjectId piece : catalogue_.set_pieces) subject.set_hidden(piece, true);
        if (const std::optional<Box> box = picker_.bounds(subject)) return corners_of(*box, dmat4{1});
    }
    return corners_of(picker_.bounds(scene_, object).value_or(Box{}), world_transform(object));
}

void Document::frame_selection() {
    const bool is_subject = selection && (outside_ || selection->object != view());
    Viewpoint framed = viewpoint();
    framed.frame(box_of(is_subject ? std::optional{selection->object} : std::nullopt));
    steer(framed);
}

void Document::find_pivot() {
    const Viewpoint from = viewpoint();
    const Corners box = box_of(std::nullopt);
    const dvec3 centre = from.to_local(0.5 * (box.front() + box.back()));
    // A model that is seen from outside turns about its middle, and a set about what is in the middle of the frame.
    const bool is_outside = centre.z < -0.5 * glm::distance(box.front(), box.back());
    const std::optional<Hit> hit = is_outside ? std::nullopt : pick({0.5, 0.5});
    pivot_ = hit ? from.to_local(hit->point) : dvec3{0, 0, centre.z < 0 ? centre.z : -1};
    if (from.camera.aperture_radius > 0) pivot_ = {0, 0, -from.camera.focus_distance};
}

void Document::step(const Change* (History::*undo_or_redo)(Scene&), bool replaces_all) {
    if (replaces_all) return replace_scene([&] { (history_.*undo_or_redo)(scene_); }, true);
    try {
        after((history_.*undo_or_redo)(scene_));
    } catch (const Error& error) {
        refusal = error.what();
    }
}

void Document::after(const Change* change) {
    if (change == nullptr) return;
    if (change->moved_object() == view()) home_.reset();
    if (std::holds_alternative<std::optional<Pose>>(change->value)) posed_ = inspect_pose(scene_);
    in_gesture_ = false;
    touch();
}

void Document::touch(bool steered) {
    static std::atomic<std::uint64_t> versions;
    version_ = ++versions;
    steered_ = steered;
}

} // namespace angara::viewer
