#include "viewer/logic/render_order.h"

#include <algorithm>
#include <array>
#include <cctype>

#include <fmt/core.h>

#include "angara/text.h"
#include "viewer/logic/player.h"

namespace angara::viewer {
namespace {

namespace fs = std::filesystem;

fs::path with_in_name(fs::path file, std::string_view mark, std::string_view addition) {
    if (file.string().find(mark) != std::string::npos) return file;
    return file.replace_filename(file.stem().string() + std::string{addition} + file.extension().string());
}

bool is_video(const fs::path& file) {
    return std::ranges::count(std::array{".mp4", ".webm", ".gif"}, lower_case(file.extension().string())) > 0;
}

/// The paths of the objects at the top that have meshes and are not the set; none where there is no set.
std::vector<std::string> subjects_on_set(const Document& document) {
    const Catalogue& catalogue = document.catalogue();
    std::vector<std::string> paths;
    if (catalogue.set_pieces.empty()) return paths;
    for (const ObjectId root : catalogue.roots) {
        if (std::ranges::count(catalogue.set_pieces, root) == 0 && document.picker().bounds(document.scene(), root))
            paths.push_back(document.scene().path(root));
    }
    return paths;
}

SequenceOptions sequence_for(Product product, const RenderOrder& given, const Document& document) {
    SequenceOptions sequence = given.batch.sequence;
    if (product == Product::picture) return {.variant = sequence.variant};
    // Those frames were counted in another sequence.
    if (product != product_of(given)) sequence.frames.reset();
    if (product == Product::turntable) {
        if (!sequence.turntable) sequence.animation.reset();
        sequence.turntable = given.views;
        if (sequence.turned.empty()) sequence.turned = subjects_on_set(document);
        return sequence;
    }
    const Pose pose = document.scene().pose().value_or(Pose{.shutter = sequence.shutter, .fps = sequence.fps});
    sequence.turntable.reset();
    sequence.turned.clear();
    sequence.animation = pose.animation.empty() ? std::nullopt : std::optional{pose.animation};
    sequence.shutter = pose.shutter;
    sequence.fps = pose.fps;
    sequence.forces_fps = true;
    // Key times are floats, so the last may lie just before its frame.
    const double last = std::min<double>(animation_length(document) * pose.fps + 1e-3, FrameRange::limit);
    if (!sequence.frames) sequence.frames = FrameRange{0, static_cast<int>(last)};
    return sequence;
}

class CommandLine {
public:
    void word(std::string_view word) { text += ' ' + shell_quoted(word); }
    void flag(std::string_view name, bool is_set) {
        if (is_set) word(name);
    }
    template <typename Value>
    void option(std::string_view name, const Value& value) {
        const std::string written = fmt::format("{}", value);
        // By itself, it would be taken for an option.
        if (written.starts_with('-')) return word(fmt::format("{}={}", name, written));
        word(name);
        word(written);
    }
    template <typename Value>
    void option(std::string_view name, const std::optional<Value>& value) {
        if (value) option(name, *value);
    }
    void option(std::string_view name, const fs::path& file) { option(name, fs::absolute(file).string()); }

    std::string text = "angara render";
};

void add_look(CommandLine& line, const SaveOptions& look) {
    line.flag("--half", look.half);
    line.option("--compression", look.compression);
    line.flag("--transparent-glass", look.transparent_glass);
    line.option("--shadow-strength", look.shadow_strength);
    line.option("--color-space", look.color_space);
    line.option("--bit-depth", look.bit_depth);
    if (look.ocio && look.ocio->string().starts_with("ocio://")) {
        line.option("--ocio", look.ocio->string());
    } else {
        line.option("--ocio", look.ocio);
    }
    line.option("--display", look.ocio_display);
    line.option("--view", look.ocio_view);
    line.option("--look", look.ocio_look);
}

void add_sequence(CommandLine& line, const SequenceOptions& sequence) {
    line.option("--turntable", sequence.turntable);
    for (const std::string& object : sequence.turned) line.option("--turn", object);
    if (const std::optional<FrameRange>& frames = sequence.frames) {
        const std::string step = frames->step == 1 ? "" : fmt::format(":{}", frames->step);
        line.option("--frames", fmt::format("{}:{}{}", frames->first, frames->last, step));
    }
    if (sequence.forces_fps) line.option("--fps", sequence.fps);
    line.option("--animation", sequence.animation);
    if (sequence.shutter > 0) line.option("--shutter", sequence.shutter);
    line.option("--variant", sequence.variant);
}

} // namespace

Product product_of(const RenderOrder& given) {
    const SequenceOptions& sequence = given.batch.sequence;
    if (sequence.turntable) return Product::turntable;
    return sequence.has_frames() ? Product::animation : Product::picture;
}

RenderOrder order_for(Product product, const fs::path& output, RenderOrder given, const Document& document) {
    given.batch.sequence = sequence_for(product, given, document);
    given.samples = document.scene().settings().samples;
    std::vector<fs::path>& outputs = given.batch.outputs;
    // Choosing the first of several outputs that were given chooses them all.
    if (outputs.empty() || fs::absolute(outputs.front()).lexically_normal() != fs::absolute(output).lexically_normal())
        outputs = {output};
    for (fs::path& file : outputs) {
        if (given.batch.sequence.variant) file = with_in_name(file, "{variant}", "_{variant}");
        if (product != Product::picture && !is_video(file)) file = with_in_name(file, "#", "_####");
    }
    return given;
}

std::string command_line(const RenderOrder& order, const fs::path& scene) {
    CommandLine line;
    line.word(fs::absolute(scene).string());
    add_look(line, order.batch.look);
    add_sequence(line, order.batch.sequence);
    if (const std::optional<Window>& crop = order.crop)
        line.option("--crop", fmt::format("{},{},{},{}", crop->x, crop->y, crop->width, crop->height));
    line.option("--time-limit", order.time_limit);
    // Without it, a time limit alone would end the render.
    if (order.time_limit) line.option("--spp", order.samples);
    line.flag("--skip-existing", order.batch.skip_existing);
    if (order.devices != RendererOptions{}.devices) line.option("--device", order.devices);
    for (const fs::path& output : order.batch.outputs) line.option("-o", output);
    return line.text;
}

std::string shell_quoted(std::string_view word) {
    const auto is_plain = [](unsigned char letter) {
        return letter < 128 &&
               (std::isalnum(letter) != 0 || std::string_view{"_-+=.,:/@%"}.find(letter) != std::string_view::npos);
    };
    // To zsh, a leading = asks for a program's path.
    if (!word.empty() && word[0] != '=' && std::ranges::all_of(word, is_plain)) return std::string{word};
    std::string quoted = "'";
    for (const char letter : word) quoted += letter == '\'' ? std::string{"'\\''"} : std::string{letter};
    return quoted + "'";
}

} // namespace angara::viewer
