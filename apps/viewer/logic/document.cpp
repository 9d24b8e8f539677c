#include "viewer/logic/document.h"

#include <algorithm>
#include <atomic>

#include <glm/matrix.hpp>

#include "angara/error.h"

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

Document::Document(Scene scene) : scene_(std::move(scene)), catalogue_(scene_), picker_(scene_) {
    find_pivot();
    touch();
    id_ = version_;
}

double Document::aspect() const {
    const RenderSettings settings = scene_.settings();
    return 1.0 * settings.width / settings.height;
}

std::optional<Scene> Document::dragged_scene() const {
    const std::optional<ObjectId> object = history_.dragged_object();
    if (!object) return std::nullopt;
    Scene copy = scene_;
    copy.set_moving(*object, true);
    return copy;
}

void Document::edit(std::string label, const Change& change) {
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

dmat4 Document::world_transform(std::optional<ObjectId> object) const {
    return object ? to_glm(scene_.world_transform(*object)) : dmat4{1};
}

Viewpoint Document::viewpoint() const { return {world_transform(view()), view_camera(), aspect(), pivot_}; }

void Document::steer(const Viewpoint& to) {
    const Home present{scene_.transform(view()), view_camera().height, pivot_};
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
    if (!home_) return;
    place_view(*home_);
    home_.reset();
    touch();
}

void Document::look_through(ObjectId object) {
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
    if (earlier.home_) steer(earlier.viewpoint());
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
    pivot_ = viewpoint().to_local(hit->point);
    if (Camera camera = view_camera(); viewpoint().camera.aperture_radius > 0 && pivot_.z < 0) {
        camera.focus_distance = static_cast<float>(-pivot_.z);
        edit("Focus", {camera, view()});
        end_gesture();
    }
    return hit;
}

Corners Document::box_of(std::optional<ObjectId> object) const {
    return corners_of(picker_.bounds(scene_, object).value_or(Box{}), world_transform(object));
}

void Document::frame_selection() {
    const bool is_subject = selection && selection->object != view();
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

void Document::step(const Change* (History::*undo_or_redo)(Scene&)) {
    try {
        after((history_.*undo_or_redo)(scene_));
    } catch (const Error& error) {
        refusal = error.what();
    }
}

void Document::after(const Change* change) {
    if (change == nullptr) return;
    if (change->moved_object() == view()) home_.reset();
    in_gesture_ = false;
    touch();
}

void Document::touch(bool steered) {
    static std::atomic<std::uint64_t> versions;
    version_ = ++versions;
    steered_ = steered;
}

} // namespace angara::viewer
