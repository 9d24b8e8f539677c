#include "viewer/logic/render_order.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <set>

#include <fmt/core.h>

#include "angara/text.h"
#include "viewer/logic/player.h"

namespace angara::viewer {
namespace {

namespace fs = std::filesystem;

fs::path with_in_name(fs::path file, std::string_view mark, std::string_view addition) {
    // In a folder that exists, such as "Job #12", the mark is only a part of the name.
    std::error_code ignored;
    const fs::path pattern = fs::is_directory(file.parent_path(), ignored) ? file.filename() : file;
    if (pattern.string().find(mark) != std::string::npos) return file;
    return file.replace_filename(file.stem().string() + std::string{addition} + file.extension().string());
}

bool is_video(const fs::path& file) {
    return std::ranges::count(std::array{".mp4", ".webm", ".gif"}, lower_case(file.extension().string())) > 0;
}

/// The paths of the highest objects that have meshes and are not the set; none where there is no set. Lamps and the
/// camera stay, as they do without a set, so of a group that holds one only the other children turn.
std::vector<std::string> subjects_on_set(const Document& document) {
    const Catalogue& catalogue = document.catalogue();
    std::vector<std::string> paths;
    if (catalogue.set_pieces.empty()) return paths;
    std::set<ObjectId> staying;
    const auto climb = [&](std::optional<ObjectId> at) {
        while (at && staying.insert(*at).second) at = catalogue[*at].parent;
    };
    climb(document.view());
    std::ranges::for_each(catalogue.lamps, climb);

    std::vector<ObjectId> candidates = catalogue.roots;
    for (std::size_t i = 0; i < candidates.size(); ++i) {
        const Catalogue::ObjectEntry& object = catalogue[candidates[i]];
        if (std::ranges::count(catalogue.set_pieces, object.id) > 0) continue;
        if (staying.contains(object.id) && !object.has_mesh) {
            candidates.insert(candidates.end(), object.children.begin(), object.children.end());
        } else if (document.picker().bounds(document.scene(), object.id)) {
            paths.push_back(document.scene().path(object.id));
        }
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
    const Pose pose = document.pose();
    sequence.turntable.reset();
    sequence.turned.clear();
    sequence.animation = pose.animation.empty() ? std::nullopt : std::optional{pose.animation};
    sequence.shutter = pose.shutter;
    sequence.fps = pose.fps;
    sequence.forces_fps = true;
    const auto frame_at = [&](double seconds, double slack) {
        return static_cast<int>(
            std::clamp<double>(std::floor(seconds * pose.fps + slack), -FrameRange::limit, FrameRange::limit));
    };
    // Key times are floats, so the last may lie just before its frame.
    const int first = frame_at(document.start_time(), 0.5), last = frame_at(animation_end(document), 1e-2);
    if (!sequence.frames) sequence.frames = FrameRange{first, std::max(first, last)};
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

std::optional<fs::path> replaced_file(const RenderOrder& order) {
    std::error_code error;
    for (const fs::path& output : order.batch.outputs) {
        if (fs::exists(output, error)) return output;
        const std::string name = output.filename().string();
        const std::size_t mark = std::min(name.find('#'), name.find("{variant}"));
        if (mark == std::string::npos || order.batch.skip_existing) continue;
        for (fs::directory_iterator entry{fs::absolute(output).parent_path(), error}, end; !error && entry != end;
             entry.increment(error)) {
            const std::string other = entry->path().filename().string();
            if (!other.starts_with(name.substr(0, mark)) || entry->path().extension() != output.extension()) continue;
            if (name[mark] != '#' || std::isdigit(static_cast<unsigned char>(other[mark])) != 0) return entry->path();
        }
    }
    return std::nullopt;
}

bool turns_out_of_frame(const Document& document) {
    const Viewpoint view = document.camera_viewpoint();
    const Corners box = document.box_of(std::nullopt);
    const dvec3 centre = 0.5 * (box.front() + box.back()), half = box.back() - centre, right = view.level_axes()[0];
    const auto holds = [&](double reach) {
        return std::ranges::all_of(std::array{-reach, reach}, [&](double side) {
            const std::optional<dvec2> place = view.project(centre + side * right);
            return place && place->x >= 0 && place->x <= 1;
        });
    };
    // The subject touches each side of its box, so some point of it is at least that far from the axis.
    return holds(std::min(half.x, half.z)) && !holds(std::max(half.x, half.z));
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
