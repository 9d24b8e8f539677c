#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "cli/commands.h"
#include "common/values.h"
#include "image/compare_average.h"
#include "image/compare_report.h"
#include "image/decode.h"
#include "image/output.h"

namespace angara::cli {
namespace {

struct CompareCommand {
    std::filesystem::path image, reference;
    engine::CompareOptions options;
    std::optional<std::filesystem::path> diff, page;
    bool json = false;
};

struct AverageCommand {
    std::vector<std::filesystem::path> renders;
    std::filesystem::path output;
};

constexpr int images_differ = 5;

void check_not_an_input(const std::filesystem::path& output, const std::vector<std::filesystem::path>& inputs) {
    for (const std::filesystem::path& input : inputs) {
        std::error_code absent;
        if (std::filesystem::equivalent(output, input, absent))
            engine::fail(ErrorKind::input, "{}: that would overwrite an input; choose another name", output.string());
    }
}

void run(CompareCommand& command, Console& console) {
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

void run(AverageCommand& command, Console&) {
    if (engine::output_format(command.output) != engine::ImageFormat::exr)
        engine::fail(ErrorKind::input, "{}: only EXR can hold the noise; end the name in .exr",
                     command.output.string());
    check_not_an_input(command.output, command.renders);
    engine::check_writable(command.output);

    engine::RenderAverage average;
    for (const std::filesystem::path& path : command.renders) average.add(engine::read_image(path), path.string());
    engine::write_image(command.output, average.reference(), {.half = true});
}

void add_thresholds(const Group& group, engine::CompareOptions& set) {
    group.value("--tolerance", "VALUE", "The absolute error that any value may have (0.0001)",
                [&](Text text) { set.absolute = parse_not_negative(text); });
    group.value("--relative", "SHARE", "And this share of the reference's value (0.001)",
                [&](Text text) { set.relative = parse_not_negative(text); });
    group.value("--outliers", "SHARE", "Of the pixels, may be off by more (0; 0.005 if noisy)", [&](Text text) {
        set.outliers = parse_not_negative(text);
        if (*set.outliers > 1) engine::fail(ErrorKind::input, "expected a share from 0 to 1");
    });
    group.value("--sigmas", "N", "Standard deviations of known noise to allow (6)",
                [&](Text text) { set.sigmas = parse_positive(text); });
    group.value("--variance-factor", "F", "Allow this multiple of the known variance (1.5)",
                [&](Text text) { set.variance_factor = parse_positive(text); });
    group.value("--max-rmse", "VALUE", "Judge each layer but IDs by its RMSE alone",
                [&](Text text) { set.max_rmse = parse_not_negative(text); });
}

} // namespace

void add_compare(const Command& program) {
    const Command command = program.add("compare", "Compare an image with a reference");
    CompareCommand& compare = command.runs<CompareCommand>(run);
    command.argument("IMAGE", "EXR, PFM, PNG or JPEG", [&](Text text) { compare.image = parse_path(text); }).required();
    command
        .argument("REFERENCE", "Its noise is known if `angara average` made it",
                  [&](Text text) { compare.reference = parse_path(text); })
        .required();
    const Group group = command.group("Options");
    group.value("--layers", "NAME,...", "Only these: color, alpha, depth, normal ...", [&](Text text) {
        for (const Text name : engine::split(text, ',')) compare.options.layers.emplace_back(engine::trimmed(name));
    });
    group.value("--diff", "FILE", "The difference: signed in .exr or .pfm, a picture in .png or .jpg",
                [&](Text text) { compare.diff = parse_path(text); });
    group.value("--page", "FILE", "An HTML page with expected, actual and difference",
                [&](Text text) { compare.page = parse_path(text); });
    group.flag("--json", "The figures as JSON", [&] { compare.json = true; });
    add_thresholds(command.group("Thresholds"), compare.options);
    command.footer("The exit status is 5 where the images differ. Examples:\n"
                   "  angara compare new.exr old.exr\n"
                   "  angara compare new.exr reference.exr --layers color,depth --diff diff.png");
}

void add_average(const Command& program) {
    const Command command = program.add("average", "Make a reference that knows its noise");
    AverageCommand& average = command.runs<AverageCommand>(run);
    command
        .arguments("RENDER", "EXR files that differ only in --seed",
                   [&](Text text) { average.renders.push_back(parse_path(text)); })
        .required();
    command.group("Options")
        .value("-o,--output", "FILE", "An EXR with their mean and standard deviation",
               [&](Text text) { average.output = parse_path(text); })
        .required();
    command.footer("Examples:\n"
                   "  angara average seed1.exr seed2.exr seed3.exr seed4.exr -o reference.exr");
}

} // namespace angara::cli
