#include "import/bitmap_loader.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <deque>
#include <map>
#include <mutex>
#include <set>

#include <tbb/task_group.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/isolated.h"
#include "base/text.h"
#include "image/decode.h"
#include "image/shrink.h"
#include "image/udim.h"
#include "import/text_encoding.h"
#include "scene/bitmap_choice.h"
#include "scene/decal.h"
#include "scene/texture_uses.h"

namespace angara::engine {
namespace {

/// Files are read far faster than they are decoded, and would otherwise all lie in memory at once.
constexpr std::uint64_t most_waiting_bytes = std::uint64_t{256} << 20;

struct Job {
    std::string name;
    Digest content;
    std::string bytes;
    std::shared_ptr<Bitmap> bitmap = std::make_shared<Bitmap>();
    /// Where `bitmap` was scaled down as data: the same as a colour. Which one is right shows only in the materials.
    std::optional<Bitmap> as_color;
    std::string error;
    std::size_t repaired_texels = 0;
    /// As in `DecodedBitmap`.
    bool is_reinterpreted = false;
    std::shared_ptr<Bitmap> as_data, as_light;

    bool has_forms() const { return as_data || as_light; }
};

/// The bitmaps that were decoded as they are and that some scene still holds, so that models which share a texture file
/// share its memory.
class LivingBitmaps {
public:
    std::shared_ptr<const Bitmap> find(const std::string& name, const Digest& content, std::optional<int> max_size) {
        const std::lock_guard lock{mutex_};
        const auto entry = bitmaps_.find({content, name});
        std::shared_ptr<const Bitmap> bitmap = entry != bitmaps_.end() ? entry->second.lock() : nullptr;
        return bitmap && max_size && std::max(bitmap->width, bitmap->height) > *max_size ? nullptr : bitmap;
    }

    void add(const Job& job) {
        const std::lock_guard lock{mutex_};
        bitmaps_[{job.content, job.name}] = job.bitmap;
        if (bitmaps_.size() < 2 * size_when_pruned_) return;
        std::erase_if(bitmaps_, [](const auto& entry) { return entry.second.expired(); });
        size_when_pruned_ = bitmaps_.size();
    }

private:
    std::mutex mutex_;
    std::map<std::pair<Digest, std::string>, std::weak_ptr<const Bitmap>> bitmaps_;
    std::size_t size_when_pruned_ = 0;
};

LivingBitmaps& living_bitmaps() {
    static LivingBitmaps bitmaps;
    return bitmaps;
}

void decode(Job& job, std::optional<int> max_size, ReaderPool& readers) {
    const std::string bytes = std::move(job.bytes);
    try {
        DecodedBitmap decoded = decode_bitmap(bytes, job.name, readers, std::nullopt);
        job.repaired_texels = decoded.repaired_texels;
        job.is_reinterpreted = decoded.is_reinterpreted;
        job.as_data = decoded.as_data;
        job.as_light = decoded.as_light;
        if (max_size && std::max(decoded.bitmap.width, decoded.bitmap.height) > *max_size) {
            job.as_color = shrink(decoded.bitmap, *max_size, Content::color);
            decoded.bitmap = shrink(decoded.bitmap, *max_size, Content::data);
            if (job.as_data) *job.as_data = shrink(*job.as_data, *max_size, Content::data);
            if (job.as_light) *job.as_light = shrink(*job.as_light, *max_size, Content::data);
        }
        *job.bitmap = std::move(decoded.bitmap);
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::input) throw;
        *job.bitmap = {job.name, 1, 1, 1, SampleType::uint8, {std::byte{255}}};
        job.error = error.what();
    }
}

/// The rest is for the geometry, the film, and the copy that a CPU device makes.
void check_total(std::uint64_t bytes) {
    static const std::uint64_t limit =
        static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES)) * ::sysconf(_SC_PAGESIZE) / 2;
    if (bytes > limit) {
        fail(ErrorKind::device,
             "its textures unpack to more than {}, half of this machine's memory; try --max-texture-size 2048",
             format_bytes(limit));
    }
}

std::set<const Bitmap*> bitmaps_of_colors(const Scene& scene) {
    std::set<const Bitmap*> bitmaps;
    for_each_texture(scene, [&](const Texture& texture) {
        if (!texture.srgb) return;
        for (const Bitmap* picture : pictures_of(*texture.bitmap)) bitmaps.insert(picture);
    });
    return bitmaps;
}

/// Gives the scene's textures the forms that they need. The others are freed with the jobs.
void hand_out_forms(std::deque<Job>& jobs, Scene& scene) {
    if (std::ranges::none_of(jobs, &Job::has_forms)) return;
    for (const Job& job : jobs) {
        job.bitmap->as_data = job.as_data;
        job.bitmap->as_light = job.as_light;
    }
    choose_bitmaps(scene);
    std::set<const Bitmap*> used;
    for_each_texture(scene, [&](const Texture& texture) {
        for (const Bitmap* picture : pictures_of(*texture.bitmap)) used.insert(picture);
    });
    for (Job& job : jobs) {
        job.bitmap->as_data = job.bitmap->as_light = nullptr;
        job.is_reinterpreted |= (job.as_data && used.contains(job.bitmap.get())) || used.contains(job.as_light.get());
    }
}

void drop_textures(Material& material, const std::set<const Bitmap*>& bitmaps) {
    for (const InputInfo& info : material_inputs) {
        InputSource source = material.source(info.input);
        if (!source.texture || !bitmaps.contains(source.texture->bitmap.get())) continue;
        source.texture->bitmap = nullptr;
        set_texture(material, info.input, source);
    }
}

} // namespace

struct BitmapLoader::State {
    /// A deque, so that a job stays in place while it runs.
    std::deque<Job> jobs;
    std::map<Digest, std::shared_ptr<const Bitmap>> by_content;
    std::map<std::filesystem::path, std::shared_ptr<const Bitmap>> by_path;
    /// By the name and the folder.
    std::map<std::pair<std::string, std::filesystem::path>, std::shared_ptr<const Bitmap>> tile_sets;
    /// The second counts the files that are not decoded yet.
    std::atomic<std::uint64_t> decoded_bytes = 0, waiting_bytes = 0;
    ReaderPool readers;
    tbb::task_group tasks;
};

BitmapLoader::BitmapLoader(SourceFile& source) : source_(source), state_(std::make_unique<State>()) {}

BitmapLoader::~BitmapLoader() {
    state_->tasks.cancel();
    try {
        state_->tasks.wait();
    } catch (...) {
        // Tasks are left only when another error is on its way to the caller.
    }
}

std::shared_ptr<const Bitmap> BitmapLoader::from_bytes(const std::string& name, std::string bytes) {
    const Digest content = digest(bytes);
    auto& bitmap = state_->by_content[content];
    if (!bitmap) bitmap = living_bitmaps().find(utf8_name(name), content, source_.options().max_texture_size);
    if (!bitmap) {
        if (state_->waiting_bytes > most_waiting_bytes) state_->tasks.wait();
        state_->waiting_bytes += bytes.size();
        Job& job = state_->jobs.emplace_back(Job{utf8_name(name), content, std::move(bytes)});
        bitmap = job.bitmap;
        state_->tasks.run([&job, &state = *state_, max_size = source_.options().max_texture_size] {
            const std::size_t file_size = job.bytes.size();
            decode(job, max_size, state.readers);
            state.waiting_bytes -= file_size;
            check_total(state.decoded_bytes += job.bitmap->samples.size());
        });
    }
    return bitmap;
}

std::shared_ptr<const Bitmap> BitmapLoader::from_file(const std::string& name, const std::filesystem::path& folder) {
    std::shared_ptr<const Bitmap> bitmap;
    if (names_tiles(name)) {
        auto& set = state_->tile_sets[{name, folder}];
        if (set) return set;
        auto files = source_.locate_tiles(name, folder);
        if (files.empty() && utf8_name(name) != name) files = source_.locate_tiles(utf8_name(name), folder);
        std::map<int, std::shared_ptr<const Bitmap>> tiles;
        for (const auto& [number, file] : files) tiles[number] = from_path(tile_name(name, number), file);
        if (!tiles.empty()) bitmap = set = tile_set(utf8_name(name), std::move(tiles));
    } else if (const auto path = locate_in_any_encoding(source_, name, folder)) {
        bitmap = from_path(name, *path);
    }
    if (!bitmap) source_.warn(fmt::format("texture \"{}\" is missing; put it beside the model", utf8_name(name)));
    return bitmap;
}

std::shared_ptr<const Bitmap> BitmapLoader::from_path(const std::string& name, const std::filesystem::path& path) {
    auto& bitmap = state_->by_path[path];
    if (!bitmap) bitmap = from_bytes(name, source_.read(path));
    return bitmap;
}

void BitmapLoader::finish(Scene& scene) {
    state_->tasks.wait();
    hand_out_forms(state_->jobs, scene);
    const std::set<const Bitmap*> colors = bitmaps_of_colors(scene);
    std::set<const Bitmap*> failed;
    for (Job& job : state_->jobs) {
        const bool is_as_stored = !job.as_color && !job.has_forms() && !job.is_reinterpreted;
        if (is_as_stored && job.repaired_texels == 0 && job.error.empty()) living_bitmaps().add(job);
        if (job.is_reinterpreted) source_.note_correction(1, reinterpreted_reason);
        if (job.as_color && colors.contains(job.bitmap.get())) *job.bitmap = std::move(*job.as_color);
        job.as_color.reset();
        if (job.repaired_texels > 0) {
            source_.warn(fmt::format("texture {}: {} texels are not finite", job.name, job.repaired_texels));
        }
        if (job.error.empty()) continue;
        source_.warn("texture " + job.error);
        source_.note_reading("without " + job.name);
        failed.insert(job.bitmap.get());
    }
    if (failed.empty()) return;
    for (Material& material : scene.materials) drop_textures(material, failed);
    drop_textures(scene.default_material, failed);
    for (Node& node : scene.nodes)
        std::erase_if(node.decals, [&](const auto& decal) { return failed.contains(decal->image().get()); });
}

std::optional<std::filesystem::path> locate_in_any_encoding(const SourceFile& source, std::string_view name,
                                                            const std::filesystem::path& folder) {
    if (auto path = source.locate(name, folder)) return path;
    const std::string converted = utf8_name(name);
    return converted != name ? source.locate(converted, folder) : std::nullopt;
}

void set_texture(Material& material, Input input, InputSource source) {
    if (!source.texture || source.texture->bitmap) {
        material.inputs[input] = std::move(source);
    } else if (material_inputs[static_cast<std::size_t>(input)].kind == InputKind::vector || input == Input::emission) {
        material.inputs.erase(input);
    } else {
        material.set(input, source.offset + source.factor);
    }
}

InputSource normal_map_source(Texture texture, float strength) {
    const vec3 scale{strength, strength, 1};
    return {2.0f * scale, std::move(texture), TexelPart::rgb, -scale};
}

glm::mat3x2 uv_transform(const vec2& scale, float angle, const vec2& offset) {
    const float cosine = std::cos(angle), sine = std::sin(angle);
    return {scale.x * vec2{cosine, -sine}, scale.y * vec2{sine, cosine}, offset};
}

} // namespace angara::engine
