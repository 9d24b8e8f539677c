#include "import/bitmap_loader.h"

#include <cmath>
#include <deque>
#include <map>
#include <set>

#include <tbb/task_group.h>

#include "base/file.h"
#include "base/hash.h"
#include "image/decode.h"

namespace angara::engine {
namespace {

struct Job {
    std::string name, bytes;
    std::shared_ptr<Bitmap> bitmap = std::make_shared<Bitmap>();
    std::string error;
    std::size_t repaired_texels = 0;
};

void decode(Job& job) {
    const std::string bytes = std::move(job.bytes);
    try {
        DecodedBitmap decoded = decode_bitmap(bytes, job.name);
        *job.bitmap = std::move(decoded.bitmap);
        job.repaired_texels = decoded.repaired_texels;
    } catch (const Error& error) {
        *job.bitmap = {job.name, 1, 1, 1, SampleType::uint8, {std::byte{255}}};
        job.error = error.what();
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
    auto& bitmap = state_->by_content[digest(bytes)];
    if (!bitmap) {
        Job& job = state_->jobs.emplace_back(Job{name, std::move(bytes)});
        bitmap = job.bitmap;
        state_->tasks.run([&job] { decode(job); });
    }
    return bitmap;
}

std::shared_ptr<const Bitmap> BitmapLoader::from_file(const std::string& name, const std::filesystem::path& folder) {
    const auto path = source_.locate(name, folder);
    if (!path) {
        source_.warn(fmt::format("texture \"{}\" is missing; put it beside the model", name));
        return nullptr;
    }
    auto& bitmap = state_->by_path[*path];
    if (!bitmap) bitmap = from_bytes(name, read_file(*path));
    return bitmap;
}

void BitmapLoader::finish(Scene& scene) {
    state_->tasks.wait();
    std::set<const Bitmap*> failed;
    for (const Job& job : state_->jobs) {
        if (job.repaired_texels > 0) {
            source_.warn(fmt::format("texture {}: {} texels are not finite", job.name, job.repaired_texels));
        }
        if (job.error.empty()) continue;
        source_.warn("texture " + job.error);
        failed.insert(job.bitmap.get());
    }
    if (failed.empty()) return;
    for (Material& material : scene.materials) drop_textures(material, failed);
    drop_textures(scene.default_material, failed);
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
