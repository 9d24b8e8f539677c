#include "session/fingerprints.h"

#include <fmt/ranges.h>

#include "angara/version.h"
#include "base/hasher.h"
#include "controller/compiled_scene.h"
#include "device/embedded_kernels.h"
#include "import/source_file.h"

namespace angara::engine {
namespace {

/// Stored checkpoints hold digests of this text. So only what is set is listed, which lets a new option leave the text
/// of older commands as it was; and numbers stand as their bits, which no library prints differently.
class Description {
public:
    template <typename Value>
    void add(std::string_view name, const std::optional<Value>& value) {
        if (value) add(name, *value);
    }
    void add(std::string_view name, const std::string& value) {
        text_ += fmt::format("{}={}\n", name, digest(value).hex());
    }
    void add(std::string_view name, double value) { add(name, std::to_string(std::bit_cast<std::uint64_t>(value))); }
    void add(std::string_view name, const Point& point) {
        for (const double value : {point.x, point.y, point.z}) add(name, value);
    }
    void add_angle(std::string_view name, const std::optional<double>& degrees) {
        if (degrees) add(name, staged_radians(*degrees));
    }

    const std::string& text() const { return text_; }

private:
    std::string text_;
};

Digest digest_of(const Segment& segment) {
    Hasher hasher;
    segment.read([&](std::span<const std::byte> piece, std::size_t) {
        hasher.add({reinterpret_cast<const char*>(piece.data()), piece.size()});
    });
    return hasher.result();
}

void describe(Description& text, const ImportOptions& import) {
    if (import.light_units != LightUnits::automatic)
        text.add("light-units", std::string{import.light_units == LightUnits::blender ? "blender" : "uniform"});
    if (import.up) text.add("up", static_cast<int>(*import.up));
    text.add("scale", import.scale);
    text.add("point-radius", import.point_radius);
    text.add("file-frame", import.frame);
    text.add("max-texture-size", import.max_texture_size);
    for (const auto& [set, name] : import.variants) text.add("variant-set", fmt::format("{}={}", set, name));
}

void describe(Description& text, const Overrides& overrides) {
    const Framing& aim = overrides.staging.framing;
    const SkyOptions& sky = overrides.staging.sky;
    text.add("camera", overrides.camera);
    text.add("look-from", aim.look_from);
    text.add("look-at", aim.look_at);
    text.add_angle("fov", aim.fov);
    text.add("aperture", aim.aperture_radius);
    text.add("focus-distance", aim.focus_distance);
    text.add_angle("elevation", aim.elevation);
    text.add_angle("azimuth", aim.azimuth);
    text.add("margin", aim.margin);
    text.add("focal-length", aim.focal_length);
    text.add("f-stop", aim.f_stop);
    if (aim.sensor_size) text.add("sensor-size", Point{aim.sensor_size->x, aim.sensor_size->y});
    if (aim.sensor_fit) text.add("sensor-fit", static_cast<int>(*aim.sensor_fit));
    text.add("near-clip", aim.near_clip);
    text.add("far-clip", aim.far_clip);
    if (const auto* color = std::get_if<Vec3>(&sky.source)) text.add("env", Point{color->x, color->y, color->z});
    if (const auto* studio = std::get_if<Studio>(&sky.source))
        text.add("env", std::string{*studio == Studio::product ? "product" : "studio"});
    text.add("env-strength", sky.strength);
    text.add_angle("env-rotate", sky.rotation);
    if (overrides.staging.shadow_ground) text.add("ground", std::string{"shadow"});
}

void describe(Description& text, const SequenceOptions& sequence) {
    text.add("animation", sequence.animation);
    text.add("turntable", sequence.turntable);
    for (const std::string& name : sequence.turned) text.add("turn", name);
    if (!sequence.has_frames()) return;
    text.add("fps", sequence.fps);
    text.add("shutter", sequence.shutter);
}

bool is_note(const std::string& content) { return content.starts_with(reading_mark); }

} // namespace

std::set<std::string> file_contents(std::set<std::string> contents) {
    std::erase_if(contents, is_note);
    return contents;
}

std::string reading_digest(const std::set<std::string>& contents) {
    Description text;
    for (const std::string& content : contents) {
        if (is_note(content)) text.add("note", content);
    }
    return text.text().empty() ? "" : digest(text.text()).hex();
}

std::string compiled_digest(const CompiledScene& scene) {
    Hasher text;
    text.add(digest(std::as_bytes(std::span{&scene.layout, 1})).hex());
    for (const Segments& buffer : scene.canonical_buffers()) {
        for (const Segment& segment : buffer) text.add(fmt::format("{}:{} ", segment.offset, digest_of(segment).hex()));
        text.add("\n");
    }
    for (const auto* identities : {&scene.objects, &scene.meshes, &scene.materials, &scene.groups}) {
        for (const Identity& identity : *identities) text.add(identity.name + '\n');
    }
    return text.result().hex();
}

SceneFingerprint::SceneFingerprint(const std::set<std::string>& contents, const ImportOptions& import,
                                   const Overrides& overrides, const SequenceOptions& sequence)
    : reading_(reading_digest(contents)) {
    Description text;
    for (const std::string& content : file_contents(contents)) text.add("file", content);
    describe(text, import);
    describe(text, overrides);
    describe(text, sequence);
    source_ = text.text();
}

std::string SceneFingerprint::of_files() const { return digest(source_ + reading_).hex(); }

SceneDigests SceneFingerprint::of_frame(const CompiledScene& scene, int frame,
                                        const std::optional<std::string>& variant) const {
    Description text;
    text.add("frame", frame);
    text.add("variant", variant);
    return {digest(source_ + text.text()).hex(), compiled_digest(scene), reading_};
}

std::string build_name() {
    std::string kernels;
    for (const EmbeddedKernel& kernel : embedded_kernels()) kernels += kernel.text;
    return fmt::format("{}+{}", version(), digest(kernels).hex().substr(0, 8));
}

} // namespace angara::engine
