// A film with all that it takes to go on with it, to add others to it, and to make its image without the scene.
#pragma once

#include <set>

#include "base/log.h"
#include "film/adaptive.h"
#include "film/revision.h"
#include "image/output.h"

namespace angara::engine {

/// Two frames show the same scene if either digest agrees. The first outlasts a change of build or processor, the
/// second an edit of a file that no pixel can tell.
struct SceneDigests {
    /// Of the files and the options that made the scene.
    std::string source;
    /// Of what the kernels read.
    std::string compiled;
    /// Belongs to `source`: of the textures that could not be decoded, and of where links led. Mostly empty.
    std::string reading;

    bool agree_with(const SceneDigests& other) const {
        return (source == other.source && reading == other.reading) || compiled == other.compiled;
    }
};

/// The camera rays behind a film's planes, which follow the number of samples.
struct PlaneRays {
    std::uint32_t aovs = 0, guides = 0;
    auto operator<=>(const PlaneRays&) const = default;
};

/// What a film is of, and what made it.
struct FilmRecord {
    SceneDigests scene;
    /// Its AOVs are those of the film, each by its own name. It has no denoiser.
    RenderSettings settings;
    /// Whether the AOV "denoise" is for the image too.
    bool keeps_guides = false;
    FilmTraits traits;
    PlaneRays plane_rays;
    std::set<std::string> builds, devices;
    /// For the image's header, and its files.
    std::map<std::string, Attribute> attributes;
    OutputOptions output;
    PictureRevision revision;
};

/// All but the builds, the devices, the output and the revision.
FilmRecord record_of(const CompiledScene& scene, SceneDigests digests, const RenderSettings& settings);

struct Checkpoint {
    FilmRecord record;
    /// It lacks its planes where it was stopped before they were traced.
    Film film;
    /// Only with a noise threshold.
    SampleGoals goals;
};

/// Samples by their index: `end` is the first that is left out.
struct SampleRange {
    std::uint32_t first = 0, end = 0;
};

/// Equal for two records whose settings agree.
std::string settings_text(const RenderSettings& settings);

/// Throws an input error where the two are of other scenes or settings, or a correction has changed the picture between
/// them. Warns where they are of other builds.
void check_same_frame(const FilmRecord& first, std::string_view first_name, const FilmRecord& second,
                      std::string_view second_name, const Log& log);

/// Adds what an earlier run has left to an empty film, and opens the run that `wanted` asks for. Throws an input error
/// where that would repeat a sample. Where that run had more samples than `record` asks for, the record follows it;
/// so it does where that run lacked the see-through layers.
void resume_film(Film& film, FilmRecord& record, Checkpoint earlier, std::string_view name, SampleRange wanted,
                 const Log& log);

/// Adds up checkpoints. The order of the parts does not show in the sum.
class CheckpointSum {
public:
    explicit CheckpointSum(Log log) : log_(std::move(log)) {}

    /// Throws an input error where it is of another frame than the earlier ones, or repeats their samples.
    void add(Checkpoint part, const std::string& name);

    /// After at least one part. Warns of missing samples.
    Checkpoint finish();

    /// Whether some parts have the see-through layers and the sum has not.
    bool has_lost_see_through() const { return has_lost_see_through_; }

private:
    /// Leaves both with the layers that both have.
    void match_layers(Checkpoint& part);

    const Log log_;
    std::optional<Checkpoint> sum_;
    std::vector<std::pair<SampleRange, std::string>> held_;
    std::string first_name_;
    std::uint32_t lowest_sample_ = 0, planned_ = 0;
    bool has_lost_see_through_ = false;
};

/// With its header. A denoiser and a background colour need a catcher's shadow as a channel of its own. Throws an input
/// error where the film lacks its planes.
Image image_of(const Checkpoint& checkpoint, bool needs_shadow);

} // namespace angara::engine
