#include "image/ocio.h"

#include <algorithm>

#include "base/error.h"
#include "base/isolated.h"
#include "image/oiio.h"

namespace angara::engine {
namespace {

/// Colours in one request. With the config's tables, they must fit into `allowance`.
constexpr std::size_t most_colors = std::size_t{1} << 23;
constexpr Allowance allowance{std::uint64_t{2} << 30, 120};

template <typename Result>
Result run(const char* task, const OutputOptions& options, std::string_view bytes) {
    ReaderRequest request = module_request(task, ocio_subject, allowance);
    request.arguments.insert(request.arguments.end(), {options.ocio, options.display, options.view, options.look});
    return output_readers().run<Result>(request, bytes);
}

/// A NaN becomes 0.
vec3 limited(const vec3& color, float most) {
    const auto limit = [&](float value) { return value > 0 ? std::min(value, most) : 0; };
    return {limit(color.r), limit(color.g), limit(color.b)};
}

} // namespace

std::string check_ocio(const OutputOptions& options) { return run<std::string>("ocio-check", options, ""); }

void apply_ocio(const OutputOptions& options, std::span<vec3> colors) {
    // Configs are made for the range of half floats.
    constexpr float largest_half = 65504;
    for (vec3& color : colors) color = limited(color, largest_half);
    for (std::size_t first = 0; first < colors.size(); first += most_colors) {
        const std::span<vec3> part = colors.subspan(first, std::min(most_colors, colors.size() - first));
        const auto shown = run<std::vector<vec3>>("ocio-apply", options,
                                                  {reinterpret_cast<const char*>(part.data()), part.size_bytes()});
        if (shown.size() != part.size()) fail(ErrorKind::internal, "OpenColorIO returned another number of colours");
        std::ranges::transform(shown, part.begin(), [](const vec3& color) { return limited(color, 1); });
    }
}

} // namespace angara::engine
