#include "dataset/labels.h"

#include <algorithm>
#include <set>

namespace angara::engine {

const Region* ViewLabels::region_of(std::size_t instance) const {
    const auto found = std::ranges::lower_bound(regions, instance, {}, &Region::instance);
    return found != regions.end() && found->instance == instance ? &*found : nullptr;
}

const WholeRegion* ViewLabels::whole_of(std::size_t instance) const {
    const auto number_of = [](const WholeRegion& whole) { return whole.in_frame.instance; };
    const auto found = std::ranges::lower_bound(wholes, instance, {}, number_of);
    return found != wholes.end() && number_of(*found) == instance ? &*found : nullptr;
}

void prefer_category_ids(std::vector<LabeledModel>& models) {
    std::set<std::size_t> categories;
    for (const LabeledModel& model : models) categories.insert(model.category_id);
    if (categories.size() < models.size()) return;
    for (LabeledModel& model : models) model.id = model.category_id;
}

} // namespace angara::engine
