#include "fuzz/targets.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <map>
#include <new>

#include "base/error.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/text.h"
#include "controller/compiled_scene.h"
#include "controller/scene_controller.h"
#include "dataset/outlines.h"
#include "dataset/poses.h"
#include "dataset/record.h"
#include "film/checkpoint_file.h"
#include "image/decode.h"
#include "image/shrink.h"
#include "import/archive/zip.h"
#include "import/import.h"
#include "scene/ground.h"
#include "scene/own_light.h"
#include "scene/pose.h"
#include "scene/staging.h"
#include "scene/variants.h"
#include "support/scratch.h"
#include "unit/property/reach.h"

namespace {

/// A few bytes may rightly ask for hundreds of megabytes, and filling those would take most of the time.
constexpr std::size_t largest_allocation = 8 << 20;
std::atomic<bool> is_rationed = false;

} // namespace

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    return is_rationed && size > largest_allocation ? nullptr : std::malloc(std::max<std::size_t>(size, 1));
}
void* operator new[](std::size_t size, const std::nothrow_t& tag) noexcept { return operator new(size, tag); }
void* operator new(std::size_t size) {
    void* memory = operator new(size, std::nothrow);
    if (memory == nullptr) throw std::bad_alloc{};
    return memory;
}
void* operator new[](std::size_t size) { return operator new(size); }
// Not inlined, or g++ would take them for a mismatch.
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete[](void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete[](void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

namespace angara::test {
namespace {

using namespace engine;
namespace fs = std::filesystem;

const fs::path home = ANGARA_SOURCE_DIR "/tests/fuzz";

const Scratch& folder() {
    static const Scratch scratch;
    if (!fs::exists(scratch / "t.png")) fs::copy(home / "companions", scratch.path());
    return scratch;
}

bool is_small(const Scene& scene) {
    std::uint64_t items = 0;
    for (const Node& node : scene.nodes) {
        if (!node.mesh) continue;
        for (const MeshPart& part : scene.meshes[*node.mesh].parts) {
            const std::size_t size = 1 + part.geometry->triangles.size() + part.geometry->positions.size();
            items += size * std::max<std::size_t>(node.instances.size(), 1);
        }
    }
    return items < 5000;
}

void prepare(Scene scene) {
    if (!is_small(scene)) return;
    if (!scene.variants.empty()) apply_variant(scene, scene.variants.back());
    if (scene.rig) scene = pose_scene(scene, 0.4 * animation_duration(scene));
    aim_camera(scene, {}, 1.5);
    if (!lights_itself(scene)) add_shadow_ground(scene);
    check_reach(*SceneController{}.compile(scene));
}

void import_file(const fs::path& name, std::string_view bytes) {
    ImportOptions options;
    options.confine = folder().path();
    options.max_texture_size = 4;
    prepare(import_scene(folder().write(name, bytes), options).scene);
}

void import_pair(const fs::path& name, const fs::path& other, std::string_view bytes) {
    const std::size_t end = std::min(bytes.find('\0'), bytes.size());
    folder().write(other, bytes.substr(std::min(end + 1, bytes.size())));
    import_file(name, bytes.substr(0, end));
}

void gltf(std::string_view input) {
    if (!input.starts_with("glTF")) return import_pair("model.gltf", "data.bin", input);
    folder().write("data.bin", "");
    import_file("model.glb", input);
}

/// The parts are packed here, or nothing behind the checksums would be reached.
void three_mf(std::string_view input) {
    if (input.starts_with("PK")) return import_file("model.3mf", input);
    ZipWriter zip;
    const std::vector<std::string_view> parts = split(input, '\0');
    constexpr std::array names{"3D/3dmodel.model", "3D/other.model", "Metadata/model_settings.config",
                               "Metadata/project_settings.config", "_rels/.rels"};
    for (std::size_t i = 0; i < std::min(parts.size(), names.size()); ++i) zip.add(names.at(i), parts[i]);
    zip.add("t.png", read_file(folder() / "t.png"));
    import_file("model.3mf", zip.finish());
}

void text(std::string_view input) {
    const std::string_view rest = input.substr(std::min<std::size_t>(input.size(), 1));
    // What one input wrote must not reach the next.
    for (const char* name : {"model.obj", "model.mtl", "model.ply", "model.stl", "model.3mf", "scene.json", "lamp.ies"})
        fs::remove(folder() / name);
    if (input.starts_with('s')) return import_file("scene.json", rest);
    if (input.starts_with('i')) {
        folder().write("lamp.ies", rest);
        return import_file("scene.json", R"({"version": 1, "objects": [{"shape": {"type": "box"}},
                                             {"light": {"type": "point", "ies": "lamp.ies"}}]})");
    }
    if (input.starts_with('p')) return import_file("model.ply", rest);
    if (input.starts_with('t')) return import_file("model.stl", rest);
    if (input.starts_with('3')) return three_mf(rest);
    import_pair("model.obj", "model.mtl", rest);
}

void interchange(std::string_view input) { import_file(input.starts_with('<') ? "model.dae" : "model.fbx", input); }

void archive(std::string_view input) {
    if (input.starts_with("PK")) return import_file("scene.angara", input);
    // With the right checksums, or nothing behind them would be reached.
    const std::size_t end = std::min(input.find('\0'), input.size());
    ZipWriter zip;
    zip.add("scene.json", input.substr(0, end));
    zip.add("arrays.bin", input.substr(std::min(end + 1, input.size())));
    for (const char* name : {"t.png", "sky.pfm"}) zip.add(name, read_file(folder() / name));
    import_file("scene.angara", zip.finish());
}

void image(std::string_view input) {
    const auto bitmap = std::make_shared<const engine::Bitmap>(decode_bitmap(input, "image").bitmap);
    Scene scene;
    scene.sky = Sky{.map = handle_of(bitmap)};
    try {
        validate(scene);
    } catch (const Error& error) {
        fail(ErrorKind::internal, "the decoder's result is not valid: {}", error.what());
    }
    if (bitmap->samples.size() > 1 << 14 || std::max(bitmap->width, bitmap->height) < 2) return;
    for (const Content content : {Content::color, Content::data})
        shrink(*bitmap, std::max(bitmap->width, bitmap->height) * 2 / 3, content);
    prepare(scene);
}

template <typename Value>
std::string bytes_of(const Value& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// A data set checks each box against its picture before it decodes the runs.
void trace_regions(const ViewRecord& record) {
    constexpr int size = 64;
    for (Region region : record.labels.regions) {
        region.box = {0, 0, size, size};
        joined(find_outlines(decoded(region, size)));
    }
}

void records(std::string_view input) {
    const std::size_t end = input.find('\0');
    if (end == std::string_view::npos) {
        if (const std::optional<ViewRecord> record = parse_record(input)) return trace_regions(*record);
        read_poses(folder().write("transforms.json", input), {}, {});
        return;
    }
    // With the right checksum, or nothing behind that would be reached.
    const unsigned version = input.find("picture_revision") < end ? 2 : 1;
    std::string file = "ANGARACP" + bytes_of(std::array{version, static_cast<std::uint32_t>(end)});
    file.append(input.substr(0, end)).append(input.substr(end + 1));
    CheckpointSum parts{{}};
    parts.add(decode_checkpoint(file + bytes_of(digest(file)), "part"), "part");
    const Checkpoint sum = parts.finish();
    image_of(sum, true);
    try {
        decode_checkpoint(encode_checkpoint(sum.record, sum.film, sum.goals, true), "sum");
    } catch (const Error& error) {
        fail(ErrorKind::internal, "what was written cannot be read: {}", error.what());
    }
}

struct Ration {
    Ration() { is_rationed = true; }
    ~Ration() { is_rationed = false; }
    Ration(const Ration&) = delete;
    Ration& operator=(const Ration&) = delete;
};

} // namespace

bool run_target(std::string_view target, std::string_view input) {
    static const std::map<std::string_view, void (*)(std::string_view)> targets{
        {"gltf", gltf},       {"text", text},   {"interchange", interchange},
        {"archive", archive}, {"image", image}, {"records", records}};
    const Ration ration;
    try {
        targets.at(target)(input);
        return true;
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::input && error.kind() != ErrorKind::device) throw;
    } catch (const std::bad_alloc&) {
    }
    return false;
}

std::vector<fs::path> stored_inputs(std::string_view kind, std::string_view target) {
    const fs::path place = home / kind / target;
    std::vector<fs::path> files;
    if (fs::exists(place)) files.assign(fs::directory_iterator{place}, {});
    std::sort(files.begin(), files.end());
    return files;
}

} // namespace angara::test
