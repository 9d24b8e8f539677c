#include "session/farm_protocol.h"

#include <algorithm>
#include <condition_variable>
#include <map>

#include "base/hash.h"
#include "session/fingerprints.h"
#include "session/remote_rank.h"
#include "session/report.h"

namespace angara::engine {
namespace {

Message message_of(const Tally& tally) {
    const RenderResult& totals = tally.totals;
    Message message = Message::of(totals.image.window, totals.samples, totals.samples_per_pixel, totals.limited_samples,
                                  totals.invalid_samples, totals.compile_seconds, totals.render_seconds,
                                  totals.denoise_seconds, tally.written, tally.skipped, tally.write_seconds,
                                  tally.failure_kind, totals.workers.size(), tally.failed.size());
    for (const WorkerStatistics& worker : totals.workers) put_statistics(message, worker);
    for (const std::string& scene : tally.failed) message.put(scene);
    message.put(tally.is_cut_short);
    message.put(tally.error.has_value());
    if (tally.error) message.put(tally.error->kind());
    if (tally.error) message.put(std::string{tally.error->what()});
    return message;
}

void add_tally(Tally& sum, Message message) {
    Tally tally;
    RenderResult& totals = tally.totals;
    std::size_t workers = 0, failures = 0;
    message.take_into(totals.image.window, totals.samples, totals.samples_per_pixel, totals.limited_samples,
                      totals.invalid_samples, totals.compile_seconds, totals.render_seconds, totals.denoise_seconds,
                      tally.written, tally.skipped, tally.write_seconds, tally.failure_kind, workers, failures);
    // They come after those that the sum has.
    totals.workers.resize(sum.totals.workers.size());
    for (std::size_t worker = 0; worker < totals.workers.size(); ++worker)
        totals.workers[worker].device = sum.totals.workers[worker].device;
    for (; workers > 0; --workers) totals.workers.push_back(take_statistics(message));
    if (tally.written > 0) add_to_totals(sum.totals, totals);

    sum.written += tally.written;
    sum.skipped += tally.skipped;
    sum.write_seconds += tally.write_seconds;
    if (sum.failed.empty()) sum.failure_kind = tally.failure_kind;
    for (; failures > 0; --failures) {
        if (auto scene = message.take<std::string>(); std::ranges::count(sum.failed, scene) == 0)
            sum.failed.push_back(std::move(scene));
    }
    sum.is_cut_short = message.take<bool>() || sum.is_cut_short;
    if (message.take<bool>() && !sum.error) sum.error = Error{message.take<ErrorKind>(), message.take<std::string>()};
}

[[noreturn]] void refuse_other_job(int rank) {
    fail(ErrorKind::input, "rank {} has another scene or other settings than rank 0; compare their files", rank);
}

enum class Question { next_frame, first_description, is_cancelled };

} // namespace

/// What all ranks share. Only the lead's is used.
struct FarmProtocol::Board {
    std::mutex mutex;
    /// By scene: how many of its frames have been given out, and what the first rank to read it found.
    std::map<std::size_t, std::size_t> given;
    std::map<std::size_t, std::string> descriptions;
    bool is_cancelled = false;

    Message answer(Message question) {
        const std::lock_guard lock{mutex};
        const auto kind = question.take<Question>();
        if (kind == Question::is_cancelled) {
            is_cancelled = question.take<bool>() || is_cancelled;
            return Message::of(is_cancelled);
        }
        const auto scene = question.take<std::size_t>();
        if (kind == Question::next_frame) return Message::of(given[scene]++);
        return Message::of(descriptions.try_emplace(scene, question.take<std::string>()).first->second);
    }
};

FarmProtocol::FarmProtocol(Farm& farm, Log log)
    : farm_(farm), mail_{&farm}, log_(std::move(log)), board_(std::make_shared<Board>()) {
    farm_.open(
        [board = board_](std::string question) { return board->answer(Message{std::move(question)}).release(); });
}

Message FarmProtocol::ask(Message question) {
    if (leads()) return board_->answer(std::move(question));
    const std::lock_guard lock{asking_};
    return Message{farm_.ask_lead(question.release())};
}

void FarmProtocol::share_cancellation() {
    if (ask(Message::of(Question::is_cancelled, is_cancelled_here_())).take<bool>()) is_cancelled_ = true;
}

void FarmProtocol::begin(const std::string& job, std::function<bool()> is_cancelled_here) {
    agree_on_job(job);
    is_cancelled_here_ = std::move(is_cancelled_here);
    // A rank that samples for the lead only waits for orders, so this takes a thread.
    watcher_ = std::jthread{[this](const std::stop_token& stop) {
        std::mutex mutex;
        std::condition_variable_any stopped;
        std::unique_lock lock{mutex};
        try {
            while (!stopped.wait_for(lock, stop, std::chrono::milliseconds{200}, [&] { return stop.stop_requested(); }))
                share_cancellation();
        } catch (const std::exception& error) {
            log_.warn("a cancellation no longer reaches the other ranks: {}", error.what());
        }
    }};
}

void FarmProtocol::agree_on_job(const std::string& job) {
    if (!leads()) {
        mail_.send(0, Tag::begin, Message::of(build_name(), job));
        mail_.receive(0, Tag::begin);
        return;
    }
    for (int rank = 1; rank < farm_.size(); ++rank) {
        std::string build, its_job;
        mail_.receive(rank, Tag::begin).take_into(build, its_job);
        if (build != build_name())
            fail(ErrorKind::input, "rank {} runs Angara {}, and rank 0 runs {}", rank, build, build_name());
        if (its_job != job) refuse_other_job(rank);
    }
    for (int rank = 1; rank < farm_.size(); ++rank) mail_.send(rank, Tag::begin);
}

std::size_t FarmProtocol::claim_frame(std::size_t scene) {
    return ask(Message::of(Question::next_frame, scene)).take<std::size_t>();
}

void FarmProtocol::agree_on_scene(std::size_t scene, const std::string& description) {
    const std::string own = digest(description).hex();
    if (ask(Message::of(Question::first_description, scene, own)).take<std::string>() != own)
        fail(ErrorKind::input, "rank {} has another scene than the rank that read it first; compare their files",
             farm_.rank());
}

std::vector<std::shared_ptr<Remote>> FarmProtocol::wait_for_followers(const FilmRecord& frame) {
    std::vector<std::shared_ptr<Remote>> remotes;
    for (int rank = 1; rank < farm_.size(); ++rank) {
        std::string settings;
        SceneDigests scene;
        float scale = 0;
        mail_.receive(rank, Tag::hello).take_into(settings, scene.source, scene.compiled, scene.reading, scale);
        if (settings != settings_text(frame.settings) || !scene.agree_with(frame.scene) || scale != frame.traits.scale)
            refuse_other_job(rank);
        remotes.push_back(std::make_shared<RemoteRank>(mail_, rank));
    }
    log_.print(LogLevel::stage, "All {} ranks are ready", farm_.size());
    return remotes;
}

std::unique_ptr<RemoteLead> FarmProtocol::follow(const FilmRecord& frame) {
    mail_.send(0, Tag::hello,
               Message::of(settings_text(frame.settings), frame.scene.source, frame.scene.compiled, frame.scene.reading,
                           frame.traits.scale));
    return std::make_unique<LeadRank>(mail_);
}

void FarmProtocol::finish(Tally& tally) {
    if (leads()) {
        for (int rank = 1; rank < farm_.size(); ++rank) dismiss(mail_, rank);
        for (int rank = 1; rank < farm_.size(); ++rank) add_tally(tally, mail_.receive(rank, Tag::tally));
        watcher_ = {};
        for (int rank = 1; rank < farm_.size(); ++rank) mail_.send(rank, Tag::tally, Message::of(tally.is_cut_short));
    } else {
        watcher_ = {};
        if (is_cancelled_here_()) share_cancellation();
        // It stays until all are done, so that it is not missed, and so that it would miss rank 0.
        mail_.send(0, Tag::tally, message_of(tally));
        tally.is_cut_short = mail_.receive(0, Tag::tally).take<bool>();
    }
    farm_.close();
}

} // namespace angara::engine
