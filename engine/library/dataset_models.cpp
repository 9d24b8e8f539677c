// Data sets of many models. Threads load and compile the next models, the frames of all go to the devices in one
// stream, and whichever thread ends a model's last frame writes its lists.

#include <algorithm>

#include "base/file.h"
#include "base/file_claims.h"
#include "base/file_probe.h"
#include "dataset/contact_sheet.h"
#include "dataset/lookahead.h"
#include "dataset/model_index.h"
#include "library/dataset_job.h"
#include "library/scene_state.h"
#include "scene/surface_point.h"

namespace angara::engine {
namespace {

constexpr int most_models_ahead = 8, most_failures_in_a_row = 3;
/// Of each of those models. Only a view that has a sky map of its own takes much time or memory.
constexpr std::size_t views_ahead = 4;

std::vector<std::filesystem::path> names_of(const std::vector<SceneSource>& sources) {
    std::vector<std::filesystem::path> names(sources.size());
    std::ranges::transform(sources, names.begin(), &SceneSource::name);
    return names;
}

bool has_area(const PlacedPart& part) {
    for (std::uint32_t triangle = 0; triangle < part.geometry->triangles.size(); ++triangle) {
        if (glm::length(area_vector(part.corners(triangle))) > 0) return true;
    }
    return false;
}

/// A file that holds only points, lines or cameras is no model.
SceneSource with_surfaces(const SceneSource& source) {
    return {source.name, [&source] {
                SceneAndSettings loaded = source.load();
                const Scene posed = detail::Access::state(std::as_const(loaded.scene)).posed();
                const std::vector<PlacedPart> parts = placed_parts(posed);
                if (std::ranges::none_of(parts, has_area))
                    fail(ErrorKind::input, "it has no {}", parts.empty() ? "triangles" : "triangle with an area");
                return loaded;
            }};
}

struct OpenModel {
    std::size_t index = 0;
    /// Null for a model that could not be loaded.
    std::unique_ptr<DatasetRun> run;
    /// Why it is broken. The job's mutex guards these two.
    std::optional<Error> fault;
    /// The share of it that the progress has counted.
    double counted = 0;
};

class ModelsJob {
public:
    ModelsJob(Session& session, const std::vector<SceneSource>& sources, const DatasetOptions& options,
              const JobCallbacks& callbacks)
        : job_(session, options, callbacks), sources_(sources), options_(options), exit_guard_(callbacks.exit_guard),
          index_(options.folder, names_of(sources)), maps_(std::make_shared<SkyMaps>(options.variation.maps)),
          count_((sources.size() + options.shards - 1 - options.shard) / options.shards), failure_(job_.log()) {
        if (sources.empty()) fail(ErrorKind::input, "there are no models");
        FileClaims claims{names_of(sources)};
        claims.add_input(options.poses);
        claims.add_output(index_.list_path());
        if (options.stats) claims.add_output(*options.stats);
        const ExitHold hold = exit_guard_.hold();
        make_folder(options.folder);
        check_writable(index_.list_path());
        if (options.stats) check_writable(*options.stats);
    }

    DatasetResult run() {
        try {
            render_models();
        } catch (...) {
            if (!thrown_) thrown_ = std::current_exception();
        }
        result_.exit_hold = exit_guard_.hold();
        if (thrown_ && result_.written == 0 && result_.failed.empty()) std::rethrow_exception(thrown_);
        std::ranges::sort(result_.failed, {}, &FailedModel::index);
        result_.cancelled = done_ < count_;
        failure_.attempt([&] { write_lists(); });
        job_.write_statistics(failure_);
        if (thrown_) std::rethrow_exception(thrown_);
        failure_.rethrow();
        return std::move(result_);
    }

private:
    using Model = std::shared_ptr<OpenModel>;

    bool is_stopping() const { return is_stopping_ || job_.is_cancelled(); }

    void render_models() {
        Lookahead<Model> ahead{count_, lookahead_depth(most_models_ahead),
                               [this](std::size_t place) { return open(options_.shard + place * options_.shards); }};
        Model current;
        const auto next_frame = [&] {
            std::optional<FrameTask> task;
            while (!task && !is_stopping() && (current || !ahead.empty())) {
                if (!current) current = ahead.next_ready();
                if (current) task = frame_of(current);
                // From here on only its frames hold it, so that the devices do not wait while it is closed.
                if (current && !has_next(*current)) current.reset();
            }
            return task;
        };
        job_.render(next_frame, count_ * std::max<std::size_t>(options_.views, 2));
    }

    /// It is closed when the last copy of the result is gone. Null where there is nothing to render. Throws what is not
    /// the model's own fault.
    Model open(std::size_t index) {
        if (is_stopping()) return nullptr;
        const Stopwatch watch;
        DatasetOptions own = options_;
        own.folder /= index_.name(index);
        own.shard = 0;
        own.shards = 1;
        own.stats.reset();
        auto opening = std::make_unique<OpenModel>(OpenModel{index});
        LoadedDataset loaded;
        opening->fault = error_of(
            [&] { loaded = load_dataset(with_surfaces(sources_[index]), index_.name(index), own, job_.log(), maps_); });
        if (!opening->fault) {
            const auto progress = [this, &model = *opening](std::size_t written, std::size_t count) {
                const std::lock_guard lock{mutex_};
                count_progress(model, 1.0 * written / count);
            };
            opening->run =
                std::make_unique<DatasetRun>(std::move(loaded.dataset), loaded.inputs, job_.context(progress));
        }
        job_.totals().add_seconds(&StageTimes::import, watch.seconds());

        const Model model{opening.release(), [this](OpenModel* ended) { close(std::unique_ptr<OpenModel>{ended}); }};
        if (has_next(*model)) model->fault = error_of([&] { model->run->prepare(views_ahead); });
        return has_next(*model) ? model : nullptr;
    }

    bool has_next(const OpenModel& model) {
        const std::lock_guard lock{mutex_};
        return !model.fault && model.run->has_next();
    }

    std::optional<FrameTask> frame_of(const Model& model) {
        const auto note_fault = [this, model](const Error& error) {
            const std::lock_guard lock{mutex_};
            if (!model->fault) model->fault = error;
        };
        std::optional<FrameTask> task;
        if (!has_next(*model)) return task;
        if (const std::optional<Error> error = error_of([&] { task = model->run->next(); })) note_fault(*error);
        if (!task) return task;
        task->fail = note_fault;
        task->finish = [this, model, write = std::move(task->finish)](RenderResult& result,
                                                                      const std::optional<Error>& denoiser_error) {
            if (!model->run->has_begun()) index_.unmark(model->index);
            write(result, denoiser_error);
        };
        return task;
    }

    /// On any thread, in place of a destructor.
    void close(std::unique_ptr<OpenModel> model) noexcept {
        try {
            const ExitHold hold = exit_guard_.hold();
            FirstError failure{job_.log()};
            RunOutcome outcome{.is_cut_short = true};
            if (DatasetRun* run = model->run.get(); run != nullptr && (run->has_begun() || run->view_count() == 0)) {
                outcome = run->finish(failure);
                run->report(outcome, LogLevel::stage);
            }
            std::optional<Error> error = error_of([&] { failure.rethrow(); });
            const bool has_ended = !error && (model->fault || !outcome.is_cut_short);
            const auto reason = model->fault ? std::optional<std::string>{model->fault->what()} : std::nullopt;
            if (has_ended) error = error_of([&] { index_.mark(model->index, outcome.listed, reason); });
            count(*model, outcome, has_ended, error);
        } catch (...) {
            const std::lock_guard lock{mutex_};
            if (!thrown_) thrown_ = std::current_exception();
            is_stopping_ = true;
        }
    }

    /// `error` is of its files.
    void count(OpenModel& model, const RunOutcome& outcome, bool has_ended, const std::optional<Error>& error) {
        const std::lock_guard lock{mutex_};
        result_.written += outcome.written;
        result_.skipped += outcome.kept;
        if (error) failure_.attempt([&] { throw Error{*error}; });
        if (const std::optional<Error>& fault = model.fault) {
            job_.log().warn("{} is left out: {}", sources_[model.index].name.string(), fault->what());
            result_.failed.push_back({model.index, fault->kind(), fault->what()});
        }
        // A full disk or a lost device would fail every further model too.
        if (error || (model.fault && model.fault->kind() != ErrorKind::input)) {
            if (++failures_in_a_row_ == most_failures_in_a_row && !is_stopping_.exchange(true)) {
                job_.log().warn("{} models in a row have failed, so no more are begun", failures_in_a_row_);
                if (!error) failure_.attempt([&] { throw Error{*model.fault}; });
            }
        } else if (outcome.written > 0) {
            failures_in_a_row_ = 0;
        }
        if (!has_ended) return;
        ++done_;
        count_progress(model, 1);
    }

    void count_progress(OpenModel& model, double share) {
        progress_ += share - std::exchange(model.counted, share);
        job_.show_progress(done_ == count_ ? 1 : std::min(progress_ / count_, 1.0));
    }

    void write_lists() {
        const ModelIndex::Listing listing = index_.write_list();
        result_.listed = listing.views;
        if (options_.products.contains(DatasetProduct::sheet)) write_overview_sheet(options_.folder, listing.finished);
        job_.log().print(LogLevel::notice,
                         "Wrote {} view{} to {} in {:.1f} s{}. Of its {} models, {} are finished and {} are broken",
                         result_.written, result_.written == 1 ? "" : "s", options_.folder.string(),
                         job_.totals().seconds(),
                         result_.skipped > 0 ? fmt::format(", and kept {} that existed", result_.skipped) : "",
                         sources_.size(), listing.finished.size(), listing.broken);
    }

    DatasetJob job_;
    const std::vector<SceneSource>& sources_;
    const DatasetOptions& options_;
    const ExitGuard& exit_guard_;
    const ModelIndex index_;
    const std::shared_ptr<SkyMaps> maps_;
    /// The models of this shard.
    const std::size_t count_;
    std::atomic<bool> is_stopping_ = false;

    /// Guards what follows.
    std::mutex mutex_;
    DatasetResult result_;
    FirstError failure_;
    std::exception_ptr thrown_;
    std::size_t done_ = 0;
    /// In models.
    double progress_ = 0;
    int failures_in_a_row_ = 0;
};

} // namespace
} // namespace angara::engine

namespace angara {

DatasetResult render_datasets(Session& session, const std::vector<SceneSource>& models, const DatasetOptions& options,
                              const JobCallbacks& callbacks) {
    return engine::ModelsJob{session, models, options, callbacks}.run();
}

} // namespace angara
