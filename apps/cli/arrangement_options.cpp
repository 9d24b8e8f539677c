#include "cli/arrangement_options.h"

#include "cli/range_values.h"

namespace angara::cli {
namespace {

CountRange parse_counts(Text text, int least = 0) {
    return parse_range<CountRange>(
        text, [&](Text end) { return static_cast<int>(parse_integer(end, least, ArrangementOptions::max_count)); });
}

double parse_share(Text text) {
    if (parse_not_negative(text) > 1) refuse("expected a share from 0 to 1");
    return parse_number(text);
}

Box parse_box(Text text) {
    const std::vector<Text> corners = split(text, ':');
    if (corners.size() != 2) refuse("expected two corners, such as -1,0,-1:1,0.5,1");
    return {parse_point(corners[0]), parse_point(corners[1])};
}

/// A group whose options all need one other.
struct DependentGroup {
    Group group;
    Option needed;

    Option value(const char* name, const char* form, const char* help, const Setter& set) const {
        return depend(group.value(name, form, help, set));
    }
    Option flag(const char* name, const char* help, bool& set) const {
        return depend(group.flag(name, help, [&set] { set = true; }));
    }
    Option depend(const Option& option) const {
        option.needs(needed);
        return option;
    }
};

void add_object_options(const DependentGroup& group, ArrangementOptions& set) {
    group.value("--objects", "A:B", "So many models in each (6:12)",
                [&](Text text) { set.object_count = parse_counts(text, 1); });
    const Option distractors = group.value("--distractors", "FILE|FOLDER", "Models that get no labels; may repeat",
                                           [&](Text text) { set.distractors.push_back({parse_path(text)}); });
    group
        .value("--distractor-count", "A:B", "So many of those (2:6)",
               [&](Text text) { set.distractor_count = parse_counts(text); })
        .needs(distractors);
    group.value("--shapes", "A:B", "So many generated distractors (0:4)",
                [&](Text text) { set.shape_count = parse_counts(text); });
    const Option size = group.value("--model-size", "A:B", "Metres along each model's longest side (automatic)",
                                    [&](Text text) { set.model_size = parse_range(text, parse_positive); });
    group.flag("--keep-sizes", "Leave every model as large as its file says", set.keep_sizes).excludes(size);
    group.value("--object-scale", "A:B", "A further factor for each placed object (1)",
                [&](Text text) { set.object_scale = parse_range(text, parse_positive); });
    group.value("--pool", "N", "Draw from N models at a time, to read files less often",
                [&](Text text) { set.pool = static_cast<int>(parse_integer(text, 1, 1'000'000)); });
    group.value("--model-cache", "SIZE", "Memory for models, textures and skies (4G)",
                [&](Text text) { set.cache_bytes = parse_bytes(text); });
}

void add_layout_options(const DependentGroup& group, ArrangementOptions& set) {
    group.flag("--floating", "Objects float, and do not rest in stable poses", set.floating);
    group.value("--upright", "SHARE", "Of the objects, those that keep +Y up (0)",
                [&](Text text) { set.upright = parse_share(text); });
    const Option density = group.value("--density", "A:B", "The share of the ground that they cover (0.3:0.6)",
                                       [&](Text text) { set.density = parse_range(text, parse_share); });
    group
        .value("--region", "X,Y,Z:X,Y,Z", "Spread them over this box instead",
               [&](Text text) { set.region = parse_box(text); })
        .excludes(density);
    const Option surroundings =
        group.value("--surroundings", "NAME", "mixed, room, floor or none (mixed)", [&](Text text) {
            set.surroundings = parse_choice<Surroundings>(text, {{"mixed", Surroundings::mixed},
                                                                 {"room", Surroundings::room},
                                                                 {"floor", Surroundings::floor},
                                                                 {"none", Surroundings::none}});
        });
    const Option backdrop = group.value("--backdrop", "FILE", "A scene of your own in their place",
                                        [&](Text text) { set.backdrop = parse_path(text); });
    backdrop.excludes(surroundings);
    group
        .value("--surface", "NAME", "Its object that things rest on (any level surface)",
               [&](Text text) { set.surface = text; })
        .needs(backdrop);
    group.value("--roll", "A:B", "Degrees about the camera's own axis (-10:10)",
                [&](Text text) { set.roll = parse_range(text, parse_number); });
    group.value("--views-per-layout", "N", "So many views in a row differ only in the camera (1)",
                [&](Text text) { set.views_per_layout = static_cast<int>(parse_integer(text, 1, 1'000'000)); });
}

void add_appearance_options(const DependentGroup& group, ArrangementOptions& set) {
    group.value("--textures", "FILE|FOLDER", "Images for floors, walls and materials (generated)",
                [&](Text text) { set.textures.push_back(parse_path(text)); });
    group.value("--random-materials", "SHARE", "Of the objects, those that get a random material (0)",
                [&](Text text) { set.random_materials = parse_share(text); });
    group.value("--roughness-jitter", "T", "The others' roughness changes by at most this (0.1)",
                [&](Text text) { set.roughness_jitter = parse_share(text); });
    group.value("--lamps", "A:B", "So many random lamps (1:3)",
                [&](Text text) { set.lamp_count = parse_counts(text); });
    group.value("--brightness", "A:B", "A factor on them and the random sky (0.8:1.5)",
                [&](Text text) { set.brightness = parse_range(text, parse_positive); });
}

} // namespace

void add_arrangement_options(const Command& command, const Option& arrange, ArrangementOptions& set) {
    add_object_options({command.group("Arrangements: objects"), arrange}, set);
    add_layout_options({command.group("Arrangements: layout"), arrange}, set);
    add_appearance_options({command.group("Arrangements: materials and light"), arrange}, set);
}

} // namespace angara::cli
