// COLLADA's animations. A channel drives some of the numbers in an element's text, whatever the element means.
#pragma once

#include <set>

#include "import/dae/document.h"
#include "import/interchange/curve.h"

namespace angara::engine::dae {

using interchange::Moment;
using interchange::Varying;

class Animations {
public:
    /// A channel that is broken is left out with a warning.
    explicit Animations(const Document& document);

    const std::vector<interchange::Take>& takes() const { return takes_; }

    /// The numbers in the element's text. A `<matrix>` that is animated as a whole moves rigidly between its keys. The
    /// result must not outlive this.
    Varying<std::vector<double>> numbers(const Element& element);

    /// Names in a warning the elements that are animated, and for which `numbers` has not been called.
    void name_unused() const;

private:
    struct Channel {
        Element target;
        /// The first of the target's numbers that it drives.
        std::size_t first = 0;
        std::vector<interchange::Curve> curves;
    };

    std::optional<Channel> read_channel(const Element& channel) const;
    /// Those of an `<animation>`, and of the ones within it.
    std::vector<const Channel*> channels_of(const Element& animation);
    void add_to_take(std::uint32_t take, const std::vector<const Channel*>& channels);
    std::set<Element> add_clips();
    void add_loose_animations(const std::set<Element>& in_clips);

    const Document& document_;
    std::vector<interchange::Take> takes_;
    /// By their own elements.
    std::map<Element, std::optional<Channel>> channels_;
    /// By target, and by take.
    std::map<Element, std::map<std::uint32_t, std::vector<const Channel*>>> driven_;
    std::set<Element> used_;
};

} // namespace angara::engine::dae
