#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "image/compare_layers.h"

namespace angara::engine {

/// Makes a reference: the mean of renders that differ only in their seeds, with the noise of one such render.
class RenderAverage {
public:
    /// Throws an input error that starts with `name` where the render does not belong with the others.
    void add(const Image& render, const std::string& name);

    /// Only channels that varied have noise, and only they may be stored as halves. Throws an input error for fewer
    /// than two renders.
    Image reference() const;

private:
    /// Welford's running mean and sum of squared deviations.
    struct Moments {
        double mean = 0, squares = 0;
        /// `count` includes this value.
        void add(double value, int count);
    };
    using MatteMoments = std::map<float, Moments>;

    void check(const Image& render, const std::string& name);
    void add_values(const Channel& channel);
    void add_mattes(const Image& render, const View& layer);
    void append_values(Image& image, const std::string& name) const;
    void append_mattes(Image& image, const View& layer) const;
    float deviation(const Moments& moments) const;

    Image first_;
    int count_ = 0;
    std::set<std::string> seeds_;
    std::map<std::string, std::vector<Moments>> values_;
    std::map<std::string, std::vector<MatteMoments>> mattes_;
};

} // namespace angara::engine
