// All that arrangements are made from. Every file is read once at the start, which finds the broken ones and the sizes.
// What is small is kept; scenes and images are kept as far as the cache allows, and else read again.
#pragma once

#include "angara/arrangement.h"
#include "arrangement/backdrop.h"
#include "arrangement/body.h"
#include "arrangement/cache.h"
#include "arrangement/patterns.h"
#include "arrangement/reading.h"

namespace angara::engine::arrangement {

/// How a backdrop is lit and shown.
struct BackdropLight {
    bool lights_itself = false;
    float exposure = 0;
};

/// The options' `load`, and their scenes in their poses, which only the public API can open. Where a scene has no
/// `contents`, its data is digested instead.
struct Inputs {
    ImportOptions import;
    /// For each of the models and then of the distractors; nothing for a path.
    std::vector<std::optional<Reading<Scene>>> models;
    std::optional<Reading<Scene>> backdrop;
    std::optional<std::uint32_t> surface;
    BackdropLight backdrop_light;
};

/// A model that is ready to be placed.
struct Model {
    std::shared_ptr<const Scene> scene;
    const Body* body = nullptr;
};

/// Any thread may call it.
class Catalogue {
public:
    /// Throws as `Arranger`'s constructor does.
    Catalogue(const ArrangementOptions& options, Inputs inputs, const Arranger::Progress& progress);

    const std::vector<ArrangerModel>& models() const { return descriptions_; }
    /// The indices of those that are not broken.
    const std::vector<std::size_t>& subjects() const { return subjects_; }
    const std::vector<std::size_t>& distractors() const { return distractors_; }
    /// The median of the subjects' longest sides, in metres.
    double typical_size() const { return typical_size_; }
    /// Null without one.
    const Backdrop* backdrop() const { return backdrop_ ? &*backdrop_ : nullptr; }
    const BackdropLight& backdrop_light() const { return backdrop_light_; }
    std::size_t texture_count() const { return sound_textures_.size(); }
    std::size_t sky_count() const { return sound_skies_.size(); }

    /// These throw an input error where a file has changed since the start.
    Model model(std::size_t index) const;
    std::shared_ptr<const TextureSet> texture(std::size_t index) const;
    std::shared_ptr<const SkyMap> sky(std::size_t index) const;

    /// One of a few that are made when they are first needed, so that they can be used again.
    Model shape(Rng& rng) const;
    std::shared_ptr<const Bitmap> pattern(Pattern pattern, Rng& rng) const;

    const std::set<std::filesystem::path>& files() const { return files_; }
    /// Changes with the contents of any input.
    std::string contents_text() const;

private:
    template <typename Value>
    struct Input {
        /// What a message calls it.
        std::string name;
        /// It takes the folder that relative paths start from.
        std::function<Reading<Value>(const std::filesystem::path&, const ImportOptions&)> read;
        /// What the first reading has shown.
        Reading<std::monostate> first;
        std::string error;
    };

    struct Shape {
        Scene scene;
        Body body;
    };

    template <typename Value>
    struct Lazy {
        std::once_flag once;
        std::shared_ptr<const Value> value;
    };

    static constexpr std::size_t shape_count = 64, pattern_variants = 4;

    void list_models(const ArrangementOptions& options, Inputs& inputs);
    void list_images(const ArrangementOptions& options);
    void read_all(const Arranger::Progress& progress);
    template <typename Value, typename Examine>
    void read_first(Input<Value>& input, const Examine& examine);
    template <typename Value>
    std::vector<std::size_t> sound_ones(std::span<const Input<Value>> inputs, std::string_view kind);
    void size_models(const ArrangementOptions& options);
    template <typename Value>
    std::shared_ptr<const Value> fetch(const Input<Value>& input) const;

    ImportOptions import_;
    /// Files are read again from here, wherever the working directory has gone since.
    std::filesystem::path directory_ = std::filesystem::current_path();
    Rng rng_;

    /// These four are in step.
    std::vector<ArrangerModel> descriptions_;
    std::vector<Input<Scene>> models_;
    std::vector<std::optional<double>> given_sizes_;
    std::vector<Body> bodies_;

    std::vector<Input<TextureSet>> textures_;
    std::vector<Input<SkyMap>> skies_;
    std::vector<std::size_t> subjects_, distractors_, sound_textures_, sound_skies_;
    double typical_size_ = 1;
    std::optional<Backdrop> backdrop_;
    std::set<std::string> backdrop_contents_;
    BackdropLight backdrop_light_;
    std::set<std::filesystem::path> files_;
    std::uint64_t total_bytes_ = 0;

    mutable Cache cache_;
    mutable std::array<Lazy<Shape>, shape_count> shapes_;
    mutable std::array<Lazy<Bitmap>, pattern_count * pattern_variants> patterns_;
};

} // namespace angara::engine::arrangement
