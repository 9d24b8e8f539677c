#include "film/reshape.h"

#include <algorithm>

namespace angara::engine {

Film with_channels(Film film, std::vector<SumChannel> channels) {
    const std::vector<SumChannel>& held = film.channels();
    if (std::ranges::equal(held, channels, {}, &SumChannel::name, &SumChannel::name)) return film;

    const auto sums = std::make_shared<std::vector<std::uint64_t>>(film.pixel_count() * channels.size());
    for (std::size_t c = 0; c < channels.size(); ++c) {
        const auto source = std::ranges::find(held, channels[c].name, &SumChannel::name);
        if (source == held.end() || film.all_sums().empty()) continue;
        channels[c] = *source;
        for (std::size_t pixel = 0; pixel < film.pixel_count(); ++pixel)
            (*sums)[pixel * channels.size() + c] = film.sums(pixel)[source - held.begin()];
    }
    const Image frame = film.blank_image();
    Film result{frame.width, frame.height, frame.window, std::move(channels)};
    result.add(Sums{0, *sums, sums});
    result.set_runs(film.runs());
    result.set_planes(film.take_planes());
    return result;
}

} // namespace angara::engine
