#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "scene/scene.h"

namespace angara::engine {

/// The names of a scene's light groups, sorted. The default group's is empty, so it comes first.
class LightGroups {
public:
    explicit LightGroups(const Scene& scene) : names_{"", scene.default_material.light_group} {
        for (const Material& material : scene.materials) names_.push_back(material.light_group);
        for (const Light& light : scene.lights) names_.push_back(light.light_group);
        if (scene.sky) names_.push_back(scene.sky->light_group);
        std::sort(names_.begin(), names_.end());
        names_.erase(std::unique(names_.begin(), names_.end()), names_.end());
    }

    const std::vector<std::string>& names() const { return names_; }

    std::uint32_t index(const std::string& name) const {
        return static_cast<std::uint32_t>(std::lower_bound(names_.begin(), names_.end(), name) - names_.begin());
    }

private:
    std::vector<std::string> names_;
};

} // namespace angara::engine
