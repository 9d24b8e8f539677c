#include "session/farm_protocol.h"

#include <algorithm>
#include <map>
#include <mutex>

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
}

[[noreturn]] void refuse_other_job(int rank) {
    fail(ErrorKind::input, "rank {} has another scene or other settings than rank 0; compare their files", rank);
}

} // namespace

/// How many frames of each scene have been given out.
struct FarmProtocol::Claims {
    std::mutex mutex;
    std::map<std::size_t, std::size_t> given;

    std::size_t next(std::size_t scene) {
        const std::lock_guard lock{mutex};
        return given[scene]++;
    }
};

FarmProtocol::FarmProtocol(Farm& farm, Log log)
    : farm_(farm), mail_{&farm}, log_(std::move(log)), claims_(std::make_shared<Claims>()) {
    farm_.open(
        [claims = claims_](const std::string& claim) { return std::to_string(claims->next(std::stoull(claim))); });
}

void FarmProtocol::begin(const std::string& job) {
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
    if (leads()) return claims_->next(scene);
    return std::stoull(farm_.ask_lead(std::to_string(scene)));
}

std::vector<std::shared_ptr<Remote>> FarmProtocol::wait_for_followers(const FilmRecord& frame) {
    std::vector<std::shared_ptr<Remote>> remotes;
    for (int rank = 1; rank < farm_.size(); ++rank) {
        std::string settings;
        SceneDigests scene;
        float scale = 0;
        mail_.receive(rank, Tag::hello).take_into(settings, scene.source, scene.compiled, scale);
        if (settings != settings_text(frame.settings) || !scene.agree_with(frame.scene) || scale != frame.traits.scale)
            refuse_other_job(rank);
        remotes.push_back(std::make_shared<RemoteRank>(mail_, rank));
    }
    log_.print(LogLevel::stage, "All {} ranks are ready", farm_.size());
    return remotes;
}

std::unique_ptr<RemoteLead> FarmProtocol::follow(const FilmRecord& frame) {
    mail_.send(
        0, Tag::hello,
        Message::of(settings_text(frame.settings), frame.scene.source, frame.scene.compiled, frame.traits.scale));
    return std::make_unique<LeadRank>(mail_);
}

void FarmProtocol::finish(Tally& tally) {
    if (leads()) {
        for (int rank = 1; rank < farm_.size(); ++rank) dismiss(mail_, rank);
        for (int rank = 1; rank < farm_.size(); ++rank) add_tally(tally, mail_.receive(rank, Tag::tally));
        for (int rank = 1; rank < farm_.size(); ++rank) mail_.send(rank, Tag::tally);
    } else {
        // It stays until all are done, so that it is not missed, and so that it would miss rank 0.
        mail_.send(0, Tag::tally, message_of(tally));
        mail_.receive(0, Tag::tally);
    }
    farm_.close();
}

} // namespace angara::engine
