#include "angara/compare.h"
#include "cli/commands.h"
#include "common/values.h"

namespace angara::cli {
namespace {

struct CompareCommand {
    std::filesystem::path image, reference;
    CompareOptions options;
    ComparisonFiles files;
    bool json = false;
};

struct AverageCommand {
    std::vector<std::filesystem::path> renders;
    std::filesystem::path output;
};

constexpr int images_differ = 5;

void run(CompareCommand& command, Console& console) {
    command.files.log = console.log();
    const ComparisonReport report =
        compare_image_files(command.image, command.reference, command.options, command.files);
    print(command.json ? report.json : report.text);
    if (!report.agrees) console.exit(images_differ);
}

void run(AverageCommand& command, Console&) { average_renders(command.renders, command.output); }

void add_thresholds(const Group& group, CompareOptions& set) {
    group.value("--tolerance", "VALUE", "The absolute error that any value may have (0.0001)",
                [&](Text text) { set.absolute = parse_not_negative(text); });
    group.value("--relative", "SHARE", "And this share of the reference's value (0.001)",
                [&](Text text) { set.relative = parse_not_negative(text); });
    group.value("--outliers", "SHARE", "Of the pixels, may be off by more (0; 0.005 if noisy)", [&](Text text) {
        set.outliers = parse_not_negative(text);
        if (*set.outliers > 1) refuse("expected a share from 0 to 1");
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
        for (const Text name : split(text, ',')) compare.options.layers.emplace_back(trimmed(name));
    });
    group.value("--diff", "FILE", "The difference: signed in .exr or .pfm, a picture in .png or .jpg",
                [&](Text text) { compare.files.difference = parse_path(text); });
    group.value("--page", "FILE", "An HTML page with expected, actual and difference",
                [&](Text text) { compare.files.page = parse_path(text); });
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
