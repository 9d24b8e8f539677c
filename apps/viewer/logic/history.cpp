#include "viewer/logic/history.h"

#include <utility>

namespace angara::viewer {
namespace {

using namespace engine;

struct Exchange {
    Shot& shot;
    std::uint32_t index;

    void operator()(dmat4& value) const { std::swap(shot.scene.nodes.at(index).transform, value); }
    void operator()(Light& value) const { std::swap(shot.scene.lights.at(index), value); }
    void operator()(Camera& value) const { std::swap(shot.scene.cameras.at(index), value); }
    void operator()(std::optional<Sky>& value) const { std::swap(shot.scene.sky, value); }
    void operator()(std::optional<Fog>& value) const { std::swap(shot.scene.fog, value); }
    void operator()(RenderSettings& value) const { std::swap(shot.settings, value); }
    void operator()(Material& value) const {
        Scene& scene = shot.scene;
        std::swap(index == scene.materials.size() ? scene.default_material : scene.materials.at(index), value);
    }
};

/// Afterwards `change` undoes itself.
void exchange(Shot& shot, Change& change) { std::visit(Exchange{shot, change.index}, change.value); }

} // namespace

void History::apply(Shot& shot, std::string label, Change change) {
    exchange(shot, change);
    undone_.clear();
    if (std::exchange(in_gesture_, true)) {
        const Step& last = done_.back();
        const bool same_part = last.other.value.index() == change.value.index() && last.other.index == change.index;
        if (same_part && last.label == label) return;
    }
    done_.push_back({++steps_, std::move(label), std::move(change)});
}

std::optional<std::uint32_t> History::dragged_node() const {
    if (!in_gesture_ || !std::holds_alternative<dmat4>(done_.back().other.value)) return std::nullopt;
    return done_.back().other.index;
}

const Change* History::transfer(Shot& shot, std::vector<Step>& from, std::vector<Step>& to) {
    if (from.empty()) return nullptr;
    end_gesture();
    Change& change = to.emplace_back(std::move(from.back())).other;
    from.pop_back();
    exchange(shot, change);
    return &change;
}

} // namespace angara::viewer
