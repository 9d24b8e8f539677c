#include "viewer/logic/document.h"

#include <atomic>

#include <glm/matrix.hpp>

namespace angara::viewer {
namespace {

using namespace engine;

/// The node of `scene` that has the name and the ancestors' names of one in `other`; at the same index, if that fits.
std::optional<std::uint32_t> counterpart(const Scene& scene, const Scene& other, std::uint32_t node) {
    const auto matches = [&](std::optional<std::uint32_t> a) {
        std::optional<std::uint32_t> b = node;
        for (; a && b; a = scene.nodes[*a].parent, b = other.nodes[*b].parent) {
            if (name_of(scene, *a) != name_of(other, *b)) return false;
        }
        return !a && !b;
    };
    if (node < scene.nodes.size() && matches(node)) return node;
    for (std::uint32_t candidate = 0; candidate < scene.nodes.size(); ++candidate) {
        if (matches(candidate)) return candidate;
    }
    return std::nullopt;
}

} // namespace

Document::Document(Shot shot) : shot_(std::move(shot)), catalogue_(shot_.scene) {
    find_pivot();
    touch();
    id_ = version_;
}

Scene Document::scene_to_render() const {
    Scene copy = scene();
    if (const std::optional<std::uint32_t> node = history_.dragged_node()) copy.nodes[*node].moves = true;
    return copy;
}

void Document::edit(std::string label, Change change) {
    after(&change);
    history_.apply(shot_, std::move(label), std::move(change));
    in_gesture_ = true;
}

void Document::end_gesture() {
    if (history_.dragged_node()) touch();
    history_.end_gesture();
    in_gesture_ = false;
}

Viewpoint Document::viewpoint() const {
    const Camera& camera = scene().cameras[*scene().nodes[*scene().view].camera];
    return {world_transform(scene(), scene().view), camera, aspect_of(shot_.settings), pivot_};
}

void Document::steer(const Viewpoint& to) {
    Node& node = view_node();
    // The node keeps any scale, which its children need.
    const dmat4 parent = world_transform(scene(), node.parent);
    const dmat4 transform =
        glm::inverse(parent) * to.pose() * glm::inverse(viewpoint().pose()) * parent * node.transform;
    if (!(glm::length(transform[3]) < 1e18)) return;
    if (!home_) home_ = Home{node.transform, view_camera().height, pivot_};
    node.transform = transform;
    view_camera().height = to.camera.height;
    pivot_ = to.pivot;
    touch(true);
}

void Document::reset_view() {
    if (!home_) return;
    view_node().transform = home_->transform;
    view_camera().height = home_->height;
    pivot_ = home_->pivot;
    home_.reset();
    touch();
}

void Document::look_through(std::uint32_t node) {
    reset_view();
    shot_.scene.view = node;
    chose_camera_ = true;
    find_pivot();
    touch();
}

void Document::set_look(float exposure, Tonemap tonemap) {
    shot_.output.exposure = exposure;
    shot_.output.tonemap = tonemap;
    chose_look_ = true;
}

void Document::continue_from(const Document& earlier) {
    if (earlier.chose_look_) set_look(earlier.shot_.output.exposure, earlier.shot_.output.tonemap);
    if (earlier.chose_camera_) {
        const std::optional<std::uint32_t> node = counterpart(scene(), earlier.scene(), *earlier.scene().view);
        if (node && scene().nodes[*node].camera) look_through(*node);
    }
    if (earlier.home_) steer(earlier.viewpoint());
    if (earlier.selection) {
        if (const auto node = counterpart(scene(), earlier.scene(), earlier.selection->node))
            selection = Selection{*node};
    }
}

std::optional<Hit> Document::pick(const dvec2& place) const {
    return viewer::pick(scene(), catalogue_, viewpoint().ray(place));
}

std::optional<Hit> Document::focus(const dvec2& place) {
    const std::optional<Hit> hit = pick(place);
    if (!hit) return hit;
    pivot_ = viewpoint().to_local(hit->point);
    if (Camera camera = view_camera(); camera.aperture_radius > 0 && pivot_.z < 0) {
        camera.focus_distance = static_cast<float>(-pivot_.z);
        edit("Focus", {std::move(camera), *view_node().camera});
        end_gesture();
    }
    return hit;
}

Corners Document::box_of(std::optional<std::uint32_t> node) const {
    const Bounds bounds = bounds_within(scene(), catalogue_, node);
    return corners_of(bounds.empty() ? Bounds{vec3{0}, vec3{0}} : bounds, world_transform(scene(), node));
}

void Document::frame_selection() {
    const bool is_subject = selection && selection->node != scene().view;
    Viewpoint view = viewpoint();
    view.frame(box_of(is_subject ? std::optional{selection->node} : std::nullopt));
    steer(view);
}

void Document::find_pivot() {
    const Viewpoint view = viewpoint();
    const Corners box = box_of(std::nullopt);
    const dvec3 centre = view.to_local(0.5 * (box.front() + box.back()));
    // A model that is seen from outside turns about its middle, and a set about what is in the middle of the frame.
    const bool is_outside = centre.z < -0.5 * glm::distance(box.front(), box.back());
    const std::optional<Hit> hit = is_outside ? std::nullopt : pick({0.5, 0.5});
    pivot_ = hit ? view.to_local(hit->point) : dvec3{0, 0, centre.z < 0 ? centre.z : -1};
    if (view.camera.aperture_radius > 0) pivot_ = {0, 0, -view.camera.focus_distance};
}

void Document::after(const Change* change) {
    if (change == nullptr) return;
    if (std::holds_alternative<dmat4>(change->value) && change->index == scene().view) home_.reset();
    in_gesture_ = false;
    touch();
}

void Document::touch(bool steered) {
    static std::atomic<std::uint64_t> versions;
    version_ = ++versions;
    steered_ = steered;
}

} // namespace angara::viewer
