#include "arrangement/catalogue.h"

#include <atomic>
#include <future>

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "arrangement/model.h"
#include "arrangement/shapes.h"
#include "arrangement/sizes.h"
#include "base/printable.h"
#include "base/text.h"
#include "controller/scene_controller.h"
#include "import/source_file.h"
#include "session/fingerprints.h"

namespace angara::engine::arrangement {
namespace {

namespace fs = std::filesystem;

/// Runs the tasks on all cores, while this thread reports how far they are.
void run_with_progress(const std::vector<std::function<void()>>& tasks, const Arranger::Progress& progress) {
    std::atomic<std::size_t> done = 0;
    std::atomic<bool> is_cancelled = false;
    std::future<void> running = std::async(std::launch::async, [&] {
        tbb::parallel_for(std::size_t{0}, tasks.size(), [&](std::size_t i) {
            if (!is_cancelled) tasks[i]();
            ++done;
        });
    });
    try {
        for (bool is_over = !progress; !is_over; progress(done, tasks.size()))
            is_over = running.wait_for(std::chrono::milliseconds{100}) == std::future_status::ready;
    } catch (...) {
        is_cancelled = true;
        throw;
    }
    running.get();
}

std::string digest_of(Scene scene) {
    scene.view = scene.nodes.size();
    scene.nodes.push_back({.camera = scene.cameras.size()});
    scene.cameras.emplace_back();
    return compiled_digest(*SceneController{}.compile(scene));
}

} // namespace

Catalogue::Catalogue(const ArrangementOptions& options, Inputs inputs, const Arranger::Progress& progress)
    : import_(inputs.import), rng_(options.seed), backdrop_light_(inputs.backdrop_light), cache_(options.cache_bytes) {
    list_models(options, inputs);
    const std::size_t subject_count = std::ranges::count(descriptions_, false, &ArrangerModel::is_distractor);
    list_images(options);
    if (std::optional<Reading<Scene>>& given = inputs.backdrop) {
        freeze(given->value);
        within(options.backdrop.empty() ? "the backdrop" : options.backdrop.string(),
               [&] { backdrop_.emplace(std::move(given->value), inputs.surface, options.region, options.floating); });
        backdrop_contents_ = given->contents;
        files_.insert(given->files.begin(), given->files.end());
    }

    read_all(progress);
    subjects_ = sound_ones<Scene>(std::span{models_}.first(subject_count), "model");
    distractors_ = sound_ones<Scene>(std::span{models_}.subspan(subject_count), "distractor");
    for (std::size_t& index : distractors_) index += subject_count;
    sound_textures_ = sound_ones<TextureSet>(textures_, "texture");
    sound_skies_ = sound_ones<SkyMap>(skies_, "sky");
    size_models(options);
    if (total_bytes_ > options.cache_bytes && options.pool == 0) {
        import_.log.print(LogLevel::notice,
                          "The inputs take {}, so some will be read again and again (see --model-cache and --pool)",
                          format_bytes(total_bytes_));
    }
    import_.log = {};
    if (!import_.confine.empty()) import_.confine = directory_ / import_.confine;
}

void Catalogue::list_models(const ArrangementOptions& options, Inputs& inputs) {
    for (std::size_t i = 0; i < inputs.models.size(); ++i) {
        const bool is_distractor = i >= options.models.size();
        const std::size_t place = is_distractor ? i - options.models.size() : i;
        const ModelSource& source = (is_distractor ? options.distractors : options.models)[place];
        const auto add = [&](const fs::path& file, const std::string& category, Input<Scene> input) {
            descriptions_.push_back({file, source.category.empty() ? category : source.category, is_distractor});
            models_.push_back(std::move(input));
            given_sizes_.push_back(source.size);
        };
        if (std::optional<Reading<Scene>>& given = inputs.models[i]) {
            strip_to_meshes(given->value);
            const std::string name = fmt::format("{} {}", is_distractor ? "distractor" : "model", place);
            add({}, name, {name, [scene = std::move(*given)](auto&&...) { return scene; }});
            continue;
        }
        for (const ModelFile& file : find_models(source.path, import_.confine)) {
            add(file.path, file.category,
                {file.path.string(), [path = file.path](const fs::path& start, const ImportOptions& import) {
                     return read_model_file(start / path, import);
                 }});
        }
    }
    bodies_.resize(models_.size());
}

void Catalogue::list_images(const ArrangementOptions& options) {
    for (const fs::path& path : options.textures) {
        for (const TextureFiles& files : find_textures(path, import_.confine)) {
            textures_.push_back(
                {files.color.string(), [files](const fs::path& start, const ImportOptions& import) {
                     const auto at = [&](const fs::path& file) { return file.empty() ? file : start / file; };
                     return read_texture_files({at(files.color), at(files.roughness), at(files.normal)}, import);
                 }});
        }
    }
    for (const fs::path& path : options.skies) {
        for (const fs::path& file : find_skies(path, import_.confine)) {
            skies_.push_back({file.string(), [file](const fs::path& start, const ImportOptions& import) {
                                  return read_sky_file(start / file, import);
                              }});
        }
    }
}

void Catalogue::read_all(const Arranger::Progress& progress) {
    std::vector<std::function<void()>> tasks;
    for (std::size_t i = 0; i < models_.size(); ++i) {
        tasks.emplace_back([this, i] {
            read_first(models_[i], [&](const Scene& scene) { bodies_[i] = make_body(scene); });
            descriptions_[i].error = models_[i].error;
        });
        if (!descriptions_[i].file.empty()) files_.insert(descriptions_[i].file);
    }
    const auto add_images = [&](auto& inputs) {
        for (auto& input : inputs) {
            tasks.emplace_back([this, &input] { read_first(input, [](const auto&) {}); });
            files_.insert(input.name);
        }
    };
    add_images(textures_);
    add_images(skies_);
    run_with_progress(tasks, progress);
}

template <typename Value, typename Examine>
void Catalogue::read_first(Input<Value>& input, const Examine& examine) {
    try {
        Reading<Value> reading = input.read({}, import_);
        input.first = {{}, reading.bytes, std::move(reading.files), std::move(reading.contents)};
        within(input.name, [&] { examine(reading.value); });
        cache_.keep(&input, std::move(reading.value), reading.bytes);
    } catch (const Error& error) {
        // Any other failure is the machine's, and must not decide what the arrangements are.
        if (error.kind() != ErrorKind::input) throw;
        input.error = error.what();
    }
}

template <typename Value>
std::vector<std::size_t> Catalogue::sound_ones(std::span<const Input<Value>> inputs, std::string_view kind) {
    std::vector<std::size_t> sound;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        const Input<Value>& input = inputs[i];
        files_.insert(input.first.files.begin(), input.first.files.end());
        if (input.error.empty()) {
            sound.push_back(i);
            total_bytes_ += input.first.bytes;
        } else if (import_.strict || inputs.size() == 1) {
            fail(ErrorKind::input, "{}", input.error);
        } else {
            import_.log.warn("skipping a {}: {}", kind, printable_line(input.error));
        }
    }
    if (sound.empty() && !inputs.empty())
        fail(ErrorKind::input, "every {} is broken; the first: {}", kind, inputs.front().error);
    return sound;
}

void Catalogue::size_models(const ArrangementOptions& options) {
    std::vector<std::size_t> sound = subjects_;
    sound.insert(sound.end(), distractors_.begin(), distractors_.end());
    std::vector<SizedModel> sized;
    for (const std::size_t i : sound) {
        const ArrangerModel& model = descriptions_[i];
        sized.push_back({model.category + '/' + model.file.filename().string(), model.is_distractor, bodies_[i].size(),
                         given_sizes_[i]});
    }
    std::optional<double> room;
    if (const std::optional<Box>& box = options.region) {
        const dvec3 sides = to_engine(box->high) - to_engine(box->low);
        room = std::sqrt(sides.x * sides.z);
        if (options.floating) room = std::min(*room, 2 * sides.y);
    } else if (backdrop_) {
        room = std::sqrt(backdrop_->surface_area());
    }
    typical_size_ = choose_sizes(sized, options, room, import_.log);
    for (std::size_t i = 0; i < sound.size(); ++i) {
        ArrangerModel& model = descriptions_[sound[i]];
        model.bounds = {to_public(bodies_[sound[i]].low), to_public(bodies_[sound[i]].high)};
        model.scale = sized[i].chosen / sized[i].own;
    }
}

template <typename Value>
std::shared_ptr<const Value> Catalogue::fetch(const Input<Value>& input) const {
    if (!input.error.empty()) fail(ErrorKind::input, "{}", input.error);
    if (std::shared_ptr<const Value> known = cache_.find<Value>(&input)) return known;
    // No lock is held meanwhile: a thread that waits for the reader's tasks may take up another call of this.
    Reading<Value> reading = input.read(directory_, import_);
    if (reading.contents != input.first.contents)
        fail(ErrorKind::input, "{}: it has changed since it was first read", input.name);
    return cache_.keep(&input, std::move(reading.value), reading.bytes);
}

Model Catalogue::model(std::size_t index) const { return {fetch(models_.at(index)), &bodies_[index]}; }

std::shared_ptr<const TextureSet> Catalogue::texture(std::size_t index) const {
    return fetch(textures_[sound_textures_.at(index)]);
}

std::shared_ptr<const SkyMap> Catalogue::sky(std::size_t index) const { return fetch(skies_[sound_skies_.at(index)]); }

Model Catalogue::shape(Rng& rng) const {
    const std::size_t index = rng.below(shape_count);
    Lazy<Shape>& shape = shapes_.at(index);
    std::call_once(shape.once, [&] {
        const Scene scene = random_shape(rng_.stream("shape", index));
        shape.value = std::make_shared<const Shape>(Shape{scene, make_body(scene)});
    });
    return {{shape.value, &shape.value->scene}, &shape.value->body};
}

std::shared_ptr<const Bitmap> Catalogue::pattern(Pattern pattern, Rng& rng) const {
    const std::size_t index = static_cast<std::size_t>(pattern) * pattern_variants + rng.below(pattern_variants);
    Lazy<Bitmap>& bitmap = patterns_.at(index);
    std::call_once(bitmap.once, [&] {
        bitmap.value = std::make_shared<const Bitmap>(make_pattern(pattern, rng_.stream("pattern", index)));
    });
    return bitmap.value;
}

std::string Catalogue::contents_text() const {
    std::string text;
    const auto add = [&](std::string_view kind, const std::set<std::string>& contents) {
        text += fmt::format("{} {}\n", kind, digest(fmt::to_string(fmt::join(contents, "\n"))).hex());
    };
    for (std::size_t i = 0; i < models_.size(); ++i) {
        const ArrangerModel& description = descriptions_[i];
        const std::set<std::string>& contents = models_[i].first.contents;
        add(description.is_distractor ? "distractor" : "model", {description.category});
        if (!description.error.empty()) continue;
        add(fmt::format("scale {}", std::bit_cast<std::uint64_t>(description.scale)),
            contents.empty() ? std::set{digest_of(*model(i).scene)} : contents);
    }
    for (const std::size_t i : sound_textures_) add("texture", textures_[i].first.contents);
    for (const std::size_t i : sound_skies_) add("sky", skies_[i].first.contents);
    if (backdrop_) {
        add(fmt::format("backdrop {} {}", backdrop_light_.lights_itself, backdrop_light_.exposure),
            backdrop_contents_.empty() ? std::set{digest_of(backdrop_->scene())} : backdrop_contents_);
    }
    return text;
}

} // namespace angara::engine::arrangement
