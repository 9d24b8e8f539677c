#include "angara/compare.h"

#include "base/file.h"
#include "base/file_claims.h"
#include "image/compare_average.h"
#include "image/compare_report.h"
#include "image/decode.h"
#include "image/output.h"
#include "library/access.h"

namespace angara {
namespace {

namespace fs = std::filesystem;

ComparisonReport compare(const fs::path& image, const fs::path& reference, const CompareOptions& options,
                         const ComparisonFiles& files) {
    engine::FileClaims claims{std::vector{image, reference}};
    for (const auto& output : {files.difference, files.page}) {
        if (output) claims.add_output(*output);
    }
    if (files.difference) engine::check_output(*files.difference, {});
    if (files.page) engine::check_writable(*files.page);

    const engine::ImagePair images = engine::read_image_pair(image, reference);
    const engine::Comparison comparison = engine::compare_images(images.image, images.reference, options);
    if (files.difference && comparison.layers.empty()) {
        detail::make_log(files.log, LogLevel::warning)
            .warn("{} is not written, since no layer could be compared", files.difference->string());
    } else if (files.difference) {
        engine::write_difference(*files.difference, images, comparison);
    }
    if (files.page) {
        const std::string title =
            fmt::format("{} against {}", image.filename().string(), reference.filename().string());
        engine::write_file_atomically(*files.page, engine::comparison_page(images, comparison, title));
    }
    return {comparison.agrees(), engine::comparison_text(comparison), engine::comparison_json(comparison)};
}

} // namespace

ComparisonReport compare_image_files(const fs::path& image, const fs::path& reference, const CompareOptions& options,
                                     const ComparisonFiles& files) {
    return detail::guarded([&] { return compare(image, reference, options, files); });
}

void average_renders(const std::vector<fs::path>& renders, const fs::path& output) {
    if (engine::output_format(output) != engine::ImageFormat::exr)
        detail::refuse("{}: only EXR can hold the noise; end the name in .exr", output.string());
    detail::guarded([&] {
        engine::FileClaims{renders}.check_output(output);
        engine::check_writable(output);
        engine::RenderAverage average;
        for (const fs::path& path : renders) average.add(engine::read_image(path), path.string());
        engine::write_image(output, average.reference(), {.half = true});
    });
}

} // namespace angara
