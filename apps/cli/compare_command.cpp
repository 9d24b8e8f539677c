#include "base/error.h"
#include "base/file.h"
#include "commands.h"
#include "image/compare_average.h"
#include "image/compare_report.h"
#include "image/decode.h"
#include "image/output.h"

namespace angara::cli {
namespace {

constexpr int images_differ = 5;

void check_not_an_input(const std::filesystem::path& output, const std::vector<std::filesystem::path>& inputs) {
    for (const std::filesystem::path& input : inputs) {
        std::error_code absent;
        if (std::filesystem::equivalent(output, input, absent))
            engine::fail(ErrorKind::input, "{}: that would overwrite an input; choose another name", output.string());
    }
}

} // namespace

void run(const CompareCommand& command, Console& console) {
    for (const auto& output : {command.diff, command.page}) {
        if (output) check_not_an_input(*output, {command.image, command.reference});
    }
    if (command.diff) engine::check_output(*command.diff, {});
    if (command.page) engine::check_writable(*command.page);

    const engine::ImagePair images = engine::read_image_pair(command.image, command.reference);
    const engine::Comparison comparison = engine::compare_images(images.image, images.reference, command.options);
    print(command.json ? engine::comparison_json(comparison) : engine::comparison_text(comparison));

    if (command.diff && comparison.layers.empty()) {
        console.log().warn("{} is not written, since no layer could be compared", command.diff->string());
    } else if (command.diff) {
        engine::write_difference(*command.diff, images, comparison);
    }
    if (command.page) {
        const std::string title =
            fmt::format("{} against {}", command.image.filename().string(), command.reference.filename().string());
        engine::write_file_atomically(*command.page, engine::comparison_page(images, comparison, title));
    }
    if (!comparison.agrees()) console.exit(images_differ);
}

void run(const AverageCommand& command, Console&) {
    if (engine::output_format(command.output) != engine::ImageFormat::exr)
        engine::fail(ErrorKind::input, "{}: only EXR can hold the noise; end the name in .exr",
                     command.output.string());
    check_not_an_input(command.output, command.renders);
    engine::check_writable(command.output);

    engine::RenderAverage average;
    for (const std::filesystem::path& path : command.renders) average.add(engine::read_image(path), path.string());
    engine::write_image(command.output, average.reference(), {.half = true});
}

} // namespace angara::cli
