#include "controller/reinsertion.h"

#include <algorithm>
#include <queue>

#include "controller/boxes.h"

namespace angara::engine {
namespace {

constexpr int passes = 2;
/// A search gives up after this many nodes, which it reaches only where all boxes overlap.
constexpr int max_visits = 256;

int depth_of(const Bvh& bvh, std::uint32_t reference) {
    if (reference >= BVH_LEAF) return 0;
    const auto& [first, second] = bvh.nodes[reference];
    return 1 + std::max(depth_of(bvh, first.reference), depth_of(bvh, second.reference));
}

/// The largest nodes of a tree. The subtrees below them are its leaves.
class Treelet {
public:
    Treelet(const Bvh& bvh, std::size_t count) {
        std::priority_queue<std::pair<double, std::uint32_t>> closed;
        const auto add = [&](const BvhChild& child, std::uint32_t parent) {
            const auto index = static_cast<std::uint32_t>(nodes_.size());
            nodes_.push_back({child.box, half_area(child.box), child.reference, parent});
            if (child.reference < BVH_LEAF) closed.emplace(nodes_.back().area, index);
            return index;
        };
        add({bvh.root, bvh.bounds}, NO_INDEX);
        for (; count > 0 && !closed.empty(); --count) {
            const std::uint32_t largest = closed.top().second;
            closed.pop();
            const auto& [first, second] = bvh.nodes[nodes_[largest].reference];
            const std::array children{add(first, largest), add(second, largest)};
            nodes_[largest].children = children;
        }
    }

    void improve() {
        for (std::uint32_t node = 0; node < nodes_.size(); ++node) {
            if (node == root_) continue;
            if (const std::uint32_t target = best_sibling(node); target != NO_INDEX) move(node, target);
        }
    }

    int depth(const Bvh& bvh) const { return depth_below(bvh, root_); }

    void store(Bvh& bvh) const {
        const auto as_child = [&](std::uint32_t i) { return BvhChild{nodes_[i].reference, nodes_[i].box}; };
        for (const Node& node : nodes_) {
            if (node.is_open()) bvh.nodes[node.reference] = {as_child(node.children[0]), as_child(node.children[1])};
        }
        bvh.root = nodes_[root_].reference;
    }

private:
    struct Node {
        Bounds box;
        double area = 0;
        /// In the whole tree.
        std::uint32_t reference = 0;
        std::uint32_t parent = NO_INDEX;
        std::array<std::uint32_t, 2> children{NO_INDEX, NO_INDEX};

        bool is_open() const { return children[0] != NO_INDEX; }
    };

    int depth_below(const Bvh& bvh, std::uint32_t index) const {
        const Node& node = nodes_[index];
        if (!node.is_open()) return depth_of(bvh, node.reference);
        return 1 + std::max(depth_below(bvh, node.children[0]), depth_below(bvh, node.children[1]));
    }

    std::uint32_t sibling_of(std::uint32_t node) const {
        const auto [first, second] = nodes_[nodes_[node].parent].children;
        return first == node ? second : first;
    }

    /// NO_INDEX where it is best left alone. The search climbs to the root, and descends each branch that it passes.
    std::uint32_t best_sibling(std::uint32_t index) {
        const Node& moved = nodes_[index];
        std::uint32_t best = NO_INDEX;
        // `saved` is the area that taking it out frees below `path`, and `rest` what is then left of that node's box.
        double best_gain = 0, saved = nodes_[moved.parent].area;
        Bounds rest;
        int visits = 0;
        for (std::uint32_t path = index; path != root_; path = nodes_[path].parent) {
            branches_.assign(1, {saved, sibling_of(path)});
            while (!branches_.empty() && visits < max_visits) {
                const auto [budget, candidate] = branches_.back();
                branches_.pop_back();
                if (budget - moved.area <= best_gain) continue;
                ++visits;
                const Node& other = nodes_[candidate];
                const double gain = budget - half_area(united(other.box, moved.box));
                if (gain > best_gain) best_gain = gain, best = candidate;
                if (!other.is_open()) continue;
                for (const std::uint32_t child : other.children) branches_.emplace_back(gain + other.area, child);
            }
            rest.grow(nodes_[sibling_of(path)].box);
            if (path != index) saved += nodes_[nodes_[path].parent].area - half_area(rest);
        }
        return best == sibling_of(index) ? NO_INDEX : best;
    }

    /// The node's sibling takes their parent's place, and that parent joins the node to `target`.
    void move(std::uint32_t node, std::uint32_t target) {
        const std::uint32_t joint = nodes_[node].parent, sibling = sibling_of(node);
        replace(joint, sibling);
        refit(nodes_[sibling].parent);
        replace(target, joint);
        nodes_[joint].children = {target, node};
        nodes_[target].parent = joint;
        refit(joint);
    }

    void replace(std::uint32_t old, std::uint32_t with) {
        const std::uint32_t parent = nodes_[with].parent = nodes_[old].parent;
        (parent == NO_INDEX ? root_ : *std::ranges::find(nodes_[parent].children, old)) = with;
    }

    void refit(std::uint32_t index) {
        for (; index != NO_INDEX; index = nodes_[index].parent) {
            Node& node = nodes_[index];
            node.box = united(nodes_[node.children[0]].box, nodes_[node.children[1]].box);
            node.area = half_area(node.box);
        }
    }

    std::vector<Node> nodes_;
    std::uint32_t root_ = 0;
    /// The search's stack: the gain before a node's own growth is paid for, and the node.
    std::vector<std::pair<double, std::uint32_t>> branches_;
};

} // namespace

void reinsert_subtrees(Bvh& bvh, std::size_t count, int max_depth) {
    if (bvh.root >= BVH_LEAF) return;
    Treelet top{bvh, count};
    for (int pass = 0; pass < passes; ++pass) top.improve();
    if (top.depth(bvh) <= max_depth) top.store(bvh);
}

} // namespace angara::engine
