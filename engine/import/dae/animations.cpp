#include "import/dae/animations.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "import/dae/matrix.h"
#include "import/interchange/node_pose.h"
#include "import/text_encoding.h"

namespace angara::engine::dae {
namespace {

using interchange::Curve;

/// Which number ".Y", ".ANGLE", "(2)" or "(3)(0)" selects.
std::size_t selected_place(std::string_view selector) {
    if (selector == ".ANGLE") return 3;
    for (const std::string_view letters : {"XYZW", "RGBA", "STPQ"}) {
        if (selector.size() == 2 && letters.find(selector[1]) != std::string_view::npos)
            return letters.find(selector[1]);
    }
    // Exporters put a matrix's column first.
    std::size_t place = 0;
    for (const std::size_t step : {1, 4}) {
        std::uint16_t index = 0;
        if (!selector.starts_with('(')) break;
        std::from_chars(selector.begin() + 1, selector.end(), index);
        place += step * index;
        selector.remove_prefix(std::min(selector.find('(', 1), selector.size()));
    }
    return place;
}

/// An address is an ID, then any scoped IDs after slashes, then perhaps a selector.
std::pair<Element, std::size_t> resolve(const Document& document, std::string_view address) {
    const auto find = [&](std::string_view path) {
        const std::vector<std::string_view> steps = split(path, '/');
        Element element = document.find("node", steps[0]);
        if (!element) element = document.find("", steps[0]);
        for (std::size_t i = 1; i < steps.size(); ++i) {
            const auto is_meant = [&](const Element& below) {
                document.budget().reserve(1, 1);
                return attribute_of(below, "sid") == steps[i];
            };
            const Element child = element.find_child(is_meant);
            element = child ? child : element.find_node(is_meant);
        }
        // A morph's weights are addressed by their source.
        return tag_of(element) == "source" ? element.child("float_array") : element;
    };
    if (address.empty()) return {};
    if (const Element whole = find(address)) return {whole, 0};
    const std::size_t mark = address.ends_with(')') ? address.find('(', address.rfind('/') + 1) : address.rfind('.');
    if (mark == std::string_view::npos || mark == 0) return {};
    return {find(address.substr(0, mark)), selected_place(address.substr(mark))};
}

/// From a key to one of its handles, which lies a third of `span` away unless the file says where.
vec2 read_handle(const Table& tangents, std::size_t width, std::size_t place, const Curve::Key& key, double span,
                 bool is_hermite) {
    const bool has_times = tangents.width == 2 * width;
    if ((has_times ? 2 * place + 1 : place) >= tangents.numbers.size()) return {span / 3, 0};
    const glm::dvec2 given =
        has_times ? glm::make_vec2(&tangents.numbers[2 * place])
                  : glm::dvec2{is_hermite ? std::abs(span) : key.time + span / 3, tangents.numbers[place]};
    return is_hermite ? given * std::copysign(1.0 / 3, span) : given - glm::dvec2{key.time, key.value};
}

/// One for each number of a `<sampler>`'s output.
std::vector<Curve> read_curves(const Document& document, const Element& sampler) {
    const auto table = [&](const char* semantic) -> const Table& {
        return document.table(sampler, semantic, sampler.parent());
    };
    const std::vector<double>&times = table("INPUT").numbers, &values = table("OUTPUT").numbers;
    if (times.empty()) return {};
    if (values.empty() || values.size() % times.size() != 0)
        fail(ErrorKind::input, "a curve has {} times and {} values", times.size(), values.size());
    const std::vector<std::string_view>& kinds = table("INTERPOLATION").names;
    const auto kind_at = [&](std::size_t key) { return kinds.empty() ? "" : kinds[std::min(key, kinds.size() - 1)]; };
    const Table &arriving = table("IN_TANGENT"), &leaving = table("OUT_TANGENT");

    document.budget().reserve(values.size(), sizeof(Curve::Key));
    std::vector<Curve> curves(values.size() / times.size());
    for (std::size_t place = 0; place < values.size(); ++place) {
        const std::size_t i = place / curves.size(), before = i > 0 ? i - 1 : 0,
                          after = std::min(i + 1, times.size() - 1);
        Curve::Key& key = curves[place % curves.size()].keys.emplace_back(Curve::Key{times[i], values[place]});
        const std::string_view kind = kind_at(i);
        if (kind == "STEP") key.segment = Curve::Segment::hold;
        if (arriving.numbers.empty() || leaving.numbers.empty()) continue;
        if (kind == "BEZIER" || kind == "HERMITE") key.segment = Curve::Segment::bezier;
        key.arriving =
            read_handle(arriving, curves.size(), place, key, times[before] - key.time, kind_at(before) == "HERMITE");
        key.leaving = read_handle(leaving, curves.size(), place, key, times[after] - key.time, kind == "HERMITE");
    }
    for (const Curve& curve : curves) check(curve);
    return curves;
}

/// Straight lines between the elements of two matrices would shrink what turns.
void blend_rigidly(const std::vector<Curve>& curves, double time, std::vector<double>& numbers) {
    const std::vector<Curve::Key>& keys = curves[0].keys;
    const std::size_t first = curves[0].key_before(time);
    if (time <= keys[first].time || first + 1 == keys.size() || keys[first].segment == Curve::Segment::hold) return;
    const auto pose_at = [&](std::size_t key) {
        std::array<double, 16> stored{};
        std::ranges::transform(curves, stored.begin(), [&](const Curve& curve) { return curve.keys[key].value; });
        return interchange::decompose(to_matrix(stored.data()));
    };
    const NodePose from = pose_at(first), to = pose_at(first + 1);
    const double t = (time - keys[first].time) / (keys[first + 1].time - keys[first].time);
    const glm::dquat turn = glm::slerp(interchange::rotation_of(from), interchange::rotation_of(to), t);
    const dmat4 matrix = interchange::make_pose({}, turn, glm::mix(from.scale, to.scale, t)).matrix();
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 3; ++column) numbers[4 * row + column] = matrix[column][row];
    }
}

} // namespace

Animations::Animations(const Document& document) : document_(document) { add_loose_animations(add_clips()); }

std::optional<Animations::Channel> Animations::read_channel(const Element& channel) const {
    const std::string_view address = attribute_of(channel, "target");
    try {
        const auto [target, first] = resolve(document_, address);
        const Element sampler = document_.find("sampler", attribute_of(channel, "source"), channel.parent());
        if (!target || !sampler) fail(ErrorKind::input, "its {} is not in the file", target ? "sampler" : "target");
        return Channel{target, first, read_curves(document_, sampler)};
    } catch (const Error& error) {
        document_.budget().check();
        document_.source().warn(
            fmt::format("the animation of \"{:.200}\" cannot be played: {}", utf8_name(address), error.what()));
        return std::nullopt;
    }
}

std::vector<const Animations::Channel*> Animations::channels_of(const Element& animation) {
    std::vector<const Channel*> channels;
    for_each_below(animation, [&](const Element& element) {
        document_.budget().reserve(1, sizeof(Element));
        if (tag_of(element) != "channel") return;
        if (!channels_.contains(element)) channels_[element] = read_channel(element);
        if (const std::optional<Channel>& channel = channels_[element]) channels.push_back(&*channel);
    });
    return channels;
}

void Animations::add_to_take(std::uint32_t take, const std::vector<const Channel*>& channels) {
    document_.budget().reserve(channels.size(), sizeof(Channel));
    for (const Channel* channel : channels) driven_[channel->target][take].push_back(channel);
}

/// Returns the animations that they play, with those around them.
std::set<Element> Animations::add_clips() {
    std::set<Element> played;
    for (const Element& library : document_.root().children("library_animation_clips")) {
        for (const Element& clip : library.children("animation_clip")) {
            interchange::Take take{name_of(clip)};
            if (take.name.empty()) take.name = fmt::format("animation_{}", takes_.size());
            const double start = clip.attribute("start").as_double(), end = clip.attribute("end").as_double();
            if (std::isfinite(start)) take.start = take.origin = start;
            if (end > take.start) take.end = end;
            for (const Element& instance : clip.children("instance_animation")) {
                Element animation = document_.follow(instance, "url", "animation");
                add_to_take(takes_.size(), channels_of(animation));
                while (animation && played.insert(animation).second) animation = animation.parent();
            }
            takes_.push_back(std::move(take));
        }
    }
    return played;
}

/// A file often has one `<animation>` for each number. Those that move different numbers of one node must play
/// together, and so must those without a name.
void Animations::add_loose_animations(const std::set<Element>& in_clips) {
    std::map<Element, std::uint32_t> take_of_node;
    std::map<std::string_view, std::uint32_t> take_of_name;
    std::set<std::tuple<std::uint32_t, Element, std::size_t>> taken;
    for (const Element& library : document_.root().children("library_animations")) {
        for (const Element& animation : library.children("animation")) {
            if (in_clips.contains(animation)) continue;
            const std::vector<const Channel*> channels = channels_of(animation);
            if (channels.empty()) continue;
            const std::string_view name = attribute_of(animation, "name");
            std::optional<std::uint32_t> take;
            if (take_of_name.contains(name)) take = take_of_name[name];
            for (const Channel* channel : channels) {
                if (take_of_node.contains(channel->target.parent())) take = take_of_node[channel->target.parent()];
            }
            const auto clashes = [&](const Channel* channel) {
                return taken.contains({*take, channel->target, channel->first});
            };
            if (!take || std::ranges::any_of(channels, clashes)) {
                take = take_of_name[name] = takes_.size();
                takes_.push_back({name.empty() ? fmt::format("animation_{}", *take) : utf8_name(name)});
            }
            add_to_take(*take, channels);
            for (const Channel* channel : channels) {
                take_of_node[channel->target.parent()] = *take;
                taken.emplace(*take, channel->target, channel->first);
            }
        }
    }
}

Varying<std::vector<double>> Animations::numbers(const Element& element) {
    const auto found = driven_.find(element);
    if (found == driven_.end()) return interchange::constant(document_.reals(element));
    used_.insert(element);
    const auto& by_take = found->second;
    const bool is_matrix = tag_of(element) == "matrix";
    Varying<std::vector<double>> varying{[&by_take, is_matrix, saved = document_.reals(element)](const Moment& moment) {
        std::vector<double> numbers = saved;
        const auto playing = moment.take ? by_take.find(*moment.take) : by_take.end();
        if (playing == by_take.end()) return numbers;
        for (const Channel* channel : playing->second) {
            for (std::size_t i = 0; i < channel->curves.size() && channel->first + i < numbers.size(); ++i)
                numbers[channel->first + i] = channel->curves[i].at(moment.time);
            if (is_matrix && channel->curves.size() == 16 && numbers.size() == 16)
                blend_rigidly(channel->curves, moment.time, numbers);
        }
        return numbers;
    }};
    for (const auto& [take, channels] : by_take) {
        for (const Channel* channel : channels) {
            document_.budget().reserve(channel->curves.size(), sizeof(Curve::Key));
            for (const Curve& curve : channel->curves) varying.drivers[take].insert(&curve);
        }
    }
    return varying;
}

void Animations::name_unused() const {
    for (const auto& [target, by_take] : driven_) {
        if (used_.contains(target)) continue;
        // A <color> or a <float> says less than the element around it.
        const bool is_plain = tag_of(target) == "color" || tag_of(target) == "float";
        document_.source().ignore(
            fmt::format("the animation of <{:.40}>", tag_of(is_plain ? target.parent() : target)));
    }
}

} // namespace angara::engine::dae
