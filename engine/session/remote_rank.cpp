#include "session/remote_rank.h"

#include <algorithm>

namespace angara::engine {
namespace {

using Kind = RemoteOrder::Kind;
using Pixels = std::vector<std::uint32_t>;

/// A film may be larger than one message can be.
constexpr std::size_t sums_in_message = std::size_t{1} << 22;

} // namespace

void RemoteRank::train(std::uint32_t end_sample) {
    mail_.send(rank_, Tag::order, Message::of(Kind::train, end_sample));
    mail_.receive(rank_, Tag::answer);
}

void RemoteRank::trace(const RemoteOrder& order) {
    const bool is_new = order.pixels != pixels_;
    Message message = Message::of(Kind::trace, order.units, is_new);
    pixels_ = order.pixels;
    if (is_new) message.put(pixels_ ? std::span{*pixels_} : std::span<const std::uint32_t>{});
    mail_.send(rank_, Tag::order, std::move(message));
    mail_.receive(rank_, Tag::answer);
}

RemoteWork RemoteRank::collect() {
    mail_.send(rank_, Tag::order, Message::of(Kind::hand_over));
    Message summary = mail_.receive(rank_, Tag::answer);
    RemoteWork work;
    std::size_t count = 0;
    summary.take_into(work.sums.first_pixel, count, work.limited_samples, work.invalid_samples);
    work.statistics = take_statistics(summary);

    const auto sums = std::make_shared<std::vector<std::uint64_t>>();
    sums->reserve(count);
    while (sums->size() < count) {
        const auto more = mail_.receive(rank_, Tag::answer).take<std::vector<std::uint64_t>>();
        sums->insert(sums->end(), more.begin(), more.end());
    }
    work.sums.values = *sums;
    work.sums.memory = sums;
    return work;
}

RemoteOrder LeadRank::next_order() {
    Message message = mail_.receive(0, Tag::order);
    RemoteOrder order{message.take<Kind>()};
    if (order.kind == Kind::train) order.end_sample = message.take<std::uint32_t>();
    if (order.kind != Kind::trace) return order;
    order.units = message.take<std::vector<WorkUnit>>();
    if (message.take<bool>()) {
        auto list = message.take<Pixels>();
        pixels_ = list.empty() ? nullptr : std::make_shared<const Pixels>(std::move(list));
    }
    order.pixels = pixels_;
    return order;
}

void LeadRank::done() { mail_.send(0, Tag::answer); }

void LeadRank::hand_over(const RemoteWork& work) {
    const std::span<const std::uint64_t> sums = work.sums.values;
    Message summary = Message::of(work.sums.first_pixel, sums.size(), work.limited_samples, work.invalid_samples);
    put_statistics(summary, work.statistics);
    mail_.send(0, Tag::answer, std::move(summary));
    for (std::size_t first = 0; first < sums.size(); first += sums_in_message)
        mail_.send(0, Tag::answer, Message::of(sums.subspan(first, std::min(sums_in_message, sums.size() - first))));
}

void dismiss(Mail mail, int rank) { mail.send(rank, Tag::order, Message::of(Kind::end)); }

void put_statistics(Message& message, const WorkerStatistics& statistics) {
    message.put(statistics.device);
    message.put(statistics.failed);
    for (const std::uint64_t count : {statistics.samples, statistics.rays, statistics.shadow_rays, statistics.memory})
        message.put(count);
}

WorkerStatistics take_statistics(Message& message) {
    WorkerStatistics worker;
    message.take_into(worker.device, worker.failed, worker.samples, worker.rays, worker.shadow_rays, worker.memory);
    return worker;
}

} // namespace angara::engine
