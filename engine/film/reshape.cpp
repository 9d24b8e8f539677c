#include "film/reshape.h"

#include <algorithm>
#include <cmath>

#include "shared/film.h"

namespace angara::engine {
namespace {

/// The power of two by which a sample is multiplied on its way into the sum.
int exponent_of(const SumChannel& channel) { return std::ilogb(channel.scale) + channel.level * FILM_LEVEL_BITS; }

/// A sum that takes some of another's bits.
struct Target {
    std::size_t channel;
    int shift;
};

/// The finest level that `source` cannot overflow, and then the finer ones, for the bits that it would lose.
std::vector<Target> targets_of(const SumChannel& source, std::span<const SumChannel> channels) {
    std::vector<Target> targets;
    for (std::size_t c = 0; c < channels.size(); ++c) {
        if (channels[c].name != source.name) continue;
        const int shift = exponent_of(channels[c]) - exponent_of(source);
        if (shift <= 0) targets.clear();
        targets.push_back({c, std::clamp(shift, -63, 63)});
    }
    return targets;
}

void distribute(std::uint64_t sum, std::span<const Target> targets, std::uint64_t* sums) {
    for (const auto [channel, shift] : targets) {
        if (shift >= 0) {
            sums[channel] += shift == 0 ? sum : std::min(sum, UINT64_MAX >> 1 >> shift) << shift;
            return;
        }
        sums[channel] += sum >> -shift;
        sum &= (std::uint64_t{1} << -shift) - 1;
    }
}

} // namespace

Film with_channels(Film film, std::vector<SumChannel> channels) {
    const std::vector<SumChannel>& held = film.channels();
    if (held == channels) return film;

    const auto sums = std::make_shared<std::vector<std::uint64_t>>(film.pixel_count() * channels.size());
    for (std::size_t c = 0; c < held.size() && !film.all_sums().empty(); ++c) {
        const std::vector<Target> targets = targets_of(held[c], channels);
        for (std::size_t pixel = 0; pixel < film.pixel_count(); ++pixel)
            distribute(film.sums(pixel)[c], targets, &(*sums)[pixel * channels.size()]);
    }
    const Image frame = film.blank_image();
    Film result{frame.width, frame.height, frame.window, std::move(channels)};
    result.add(Sums{0, *sums, sums});
    result.set_runs(film.runs());
    result.set_planes(film.take_planes());
    return result;
}

} // namespace angara::engine
