#include "arrangement/layout.h"

#include "scene/conversions.h"

namespace angara::engine::arrangement {
namespace {

constexpr int most_tries = 400, tries_between_growths = 12;
constexpr double growth = 1.04;
/// In an object's sizes: the gap below it, which keeps its faces apart from the ground's; and how far the ground may
/// fall away beneath it.
constexpr double ground_gap = 2e-4, most_unevenness = 0.01;

/// An object that is turned but not yet placed.
struct Posed {
    PlacedConvex bound;
    /// Of its position above the ground.
    double height = 0;
};

const StablePose& draw_pose(const Body& body, Rng& rng) {
    double left = rng.uniform();
    for (const StablePose& pose : body.poses) {
        left -= pose.probability;
        if (left < 0) return pose;
    }
    return body.poses.back();
}

Posed draw_posed(const Item& item, const ArrangementOptions& options, Rng& rng) {
    const Body& body = *item.body;
    StablePose pose = body.upright();
    if (!rng.chance(options.upright)) pose = options.floating ? StablePose{rng.direction()} : draw_pose(body, rng);
    const dmat3 rotation = yaw(rng.angle()) * glm::transpose(frame_around(-pose.down));
    return {{&body.bound, item.size, rotation}, (pose.depth + ground_gap) * item.size};
}

/// Of the disc or ball in which the objects have this density.
double first_spread(std::span<const Posed> objects, double density, bool floating) {
    double sum = 0;
    for (const Posed& object : objects) {
        const dvec3 size{object.bound.bounds().size()};
        sum += floating ? std::pow(object.bound.radius(), 3) : size.x * size.z / 4;
    }
    return objects.size() == 1 ? 0 : std::pow(sum / density, floating ? 1.0 / 3 : 0.5) * 0.9;
}

class Placer {
public:
    Placer(const ArrangementOptions& options, const Backdrop* backdrop, Rng rng)
        : options_(options), backdrop_(backdrop), rng_(rng) {}

    Layout place_all(std::span<const Item> items) {
        std::vector<Posed> posed;
        for (const Item& item : items) posed.push_back(draw_posed(item, options_, rng_));
        double spread = first_spread(posed, rng_.uniform(options_.density), options_.floating);
        if (backdrop_ != nullptr && !options_.region) choose_centre(spread, items.front().size);
        for (std::size_t i = 0; i < items.size(); ++i) {
            double own_spread = spread;
            for (int tries = 1; tries <= most_tries; ++tries) {
                if (const std::optional<PlacedConvex> bound = try_place(posed[i], own_spread)) {
                    layout_.placed.push_back({i, items[i], *bound});
                    spread = own_spread;
                    break;
                }
                if (tries % tries_between_growths != 0) continue;
                own_spread = growth * own_spread + 0.02 * items[i].size;
                // Where space is limited, another pose may fit.
                if (tries > most_tries / 2) posed[i] = draw_posed(items[i], options_, rng_);
            }
        }
        return std::move(layout_);
    }

private:
    /// On the backdrop's surface with room above it, or hovering there.
    void choose_centre(double spread, double size) {
        const Obstacles& obstacles = backdrop_->obstacles();
        for (int tries = 0; tries < 64; ++tries) {
            centre_ = backdrop_->random_point(rng_);
            const bool is_covered =
                obstacles.block(centre_ + ground_gap * size * up_axis, centre_ + 2 * size * up_axis);
            if (!is_covered && !obstacles.touch(centre_ + size * up_axis, size / 2)) break;
        }
        if (options_.floating) centre_.y += spread + size;
        lookout_ = centre_ + (options_.floating ? 0 : size / 2) * up_axis;
    }

    dvec3 draw_point(double spread) {
        if (const std::optional<Box>& box = options_.region) {
            const double x = rng_.uniform(box->low.x, box->high.x), y = rng_.uniform(box->low.y, box->high.y);
            return {x, options_.floating ? y : box->low.y, rng_.uniform(box->low.z, box->high.z)};
        }
        const double distance = spread * std::pow(rng_.uniform(), options_.floating ? 1.0 / 3 : 0.5);
        return centre_ + distance * (options_.floating ? rng_.direction() : rng_.direction({0, 0}));
    }

    std::optional<Backdrop::Spot> draw_spot(double spread, double size) {
        const dvec3 point = draw_point(spread);
        if (backdrop_ == nullptr || options_.floating) return Backdrop::Spot{point};
        if (const std::optional<Box>& box = options_.region) {
            // From any height, so that each shelf in the region gets its share.
            const double height = rng_.uniform(0, box->high.y - box->low.y) + most_unevenness * size;
            return backdrop_->spot_below(point + height * up_axis, height + most_unevenness * size);
        }
        const double rise = 0.25 * size + 0.1 * glm::distance(point, centre_);
        return backdrop_->spot_below(point + rise * up_axis, 2 * rise);
    }

    std::optional<PlacedConvex> try_place(const Posed& posed, double spread) {
        const std::optional<Backdrop::Spot> spot = draw_spot(spread, posed.bound.scale);
        if (!spot) return std::nullopt;
        PlacedConvex bound = posed.bound;
        bound.rotation = frame_around(spot->normal) * yaw(rng_.angle()) * bound.rotation;
        bound.position = spot->point + (options_.floating ? 0 : posed.height) * spot->normal;
        const auto is_in_the_way = [&](const PlacedItem& other) { return bound.touches(other.bound); };
        if (!is_in_region(bound) || std::ranges::any_of(layout_.placed, is_in_the_way)) return std::nullopt;
        return backdrop_ == nullptr || suits_backdrop(bound, *spot) ? std::optional{bound} : std::nullopt;
    }

    bool is_in_region(const PlacedConvex& bound) const {
        if (!options_.region) return true;
        const dvec3 low = to_engine(options_.region->low), high = to_engine(options_.region->high);
        for (int axis = 0; axis < 3; ++axis) {
            if (axis == 1 && !options_.floating) continue;
            const dvec3 direction = dmat3{1}[axis];
            if (bound.position[axis] + bound.reach(direction) > high[axis] ||
                bound.position[axis] - bound.reach(-direction) < low[axis])
                return false;
        }
        return true;
    }

    bool suits_backdrop(const PlacedConvex& bound, const Backdrop::Spot& spot) const {
        const Obstacles& obstacles = backdrop_->obstacles();
        // An object that is wholly inside a cupboard touches none of its triangles.
        if (lookout_ && obstacles.block(*lookout_, bound.position)) return false;
        if (options_.floating) return !obstacles.touch(bound);
        const Plane ground{spot.normal, glm::dot(spot.normal, spot.point) + 5 * ground_gap * bound.scale};
        return is_carried(bound, ground) && !obstacles.touch(bound, ground);
    }

    /// Whether the surface lies under all of its outline.
    bool is_carried(const PlacedConvex& bound, const Plane& ground) const {
        constexpr int sides = 12;
        const double slack = most_unevenness * bound.scale;
        for (int side = 0; side < sides; ++side) {
            const dvec3 outwards = yaw(2 * pi * side / sides)[0] * bound.rotation;
            const dvec3 point = bound.to_world(*std::ranges::max_element(
                bound.shape->vertices, {}, [&](const dvec3& vertex) { return glm::dot(vertex, outwards); }));
            if (!backdrop_->spot_below(point + (slack - ground.distance(point)) * ground.normal, 2 * slack))
                return false;
        }
        return true;
    }

    const ArrangementOptions& options_;
    const Backdrop* backdrop_;
    Rng rng_;
    dvec3 centre_{0};
    /// A free point in a backdrop, from which every object can be seen.
    std::optional<dvec3> lookout_;
    Layout layout_;
};

} // namespace

std::size_t Layout::subject_count() const {
    return std::ranges::count_if(placed, [](const PlacedItem& each) { return !each.item.is_distractor; });
}

Bounds Layout::bounds() const {
    Bounds box;
    for (const PlacedItem& each : placed) box.grow(each.bound.bounds());
    return box;
}

dvec3 Layout::centre() const {
    dvec3 low{std::numeric_limits<double>::max()}, high = -low;
    for (const PlacedItem& each : std::span{placed}.first(subject_count())) {
        low = glm::min(low, each.bound.position);
        high = glm::max(high, each.bound.position);
    }
    return 0.5 * (low + high);
}

double Layout::radius() const {
    const dvec3 middle = centre();
    double most = 0;
    for (const PlacedItem& each : std::span{placed}.first(subject_count()))
        most = std::max(most, glm::distance(middle, each.bound.position) + each.bound.radius());
    return most;
}

dvec3 Layout::free_point() const {
    const dvec3 middle = centre();
    const auto remoteness = [&](const PlacedItem& each) { return glm::distance(middle, each.bound.position); };
    return std::ranges::min(std::span{placed}.first(subject_count()), {}, remoteness).bound.position;
}

Layout lay_out(std::span<const Item> items, const ArrangementOptions& options, const Backdrop* backdrop, Rng rng) {
    return Placer{options, backdrop, rng}.place_all(items);
}

} // namespace angara::engine::arrangement
