#include "mpi/post.h"

#include <algorithm>
#include <atomic>
#include <climits>
#include <condition_variable>
#include <csignal>
#include <deque>
#include <list>
#include <map>
#include <thread>

#include <mpi.h>
#include <unistd.h>

#include "base/stopwatch.h"
#include "common/signals.h"

namespace angara::mpi {
namespace {

using namespace std::chrono_literals;

/// For how long the ranks that a signal has stopped wait for one another's checkpoints.
constexpr auto stopping_time = 28s;

/// A message on its way, in either direction.
struct Transfer {
    int peer = 0;
    Tag tag = Tag::alive;
    std::string bytes;
    MPI_Request request = MPI_REQUEST_NULL;

    bool is_over() {
        int over = 0;
        MPI_Test(&request, &over, MPI_STATUS_IGNORE);
        return over != 0;
    }
};

} // namespace

struct Post::State {
    State(cli::Console& its_console, double its_patience) : console(its_console), patience(its_patience) {}

    void send(int to, Tag tag, Message message) {
        std::string bytes = message.release();
        if (bytes.size() > INT_MAX) engine::fail(ErrorKind::device, "the frame is too large to share between ranks");
        const std::lock_guard lock{mutex};
        outbox.push_back({to, tag, std::move(bytes)});
        has_mail.notify_one();
    }

    /// Rank 0 has all others, and they have it.
    template <typename Visit>
    void for_each_peer(const Visit& visit) const {
        for (int peer = rank == 0 ? 1 : 0; peer < (rank == 0 ? size : 1); ++peer) visit(peer);
    }

    void run() {
        for (engine::Stopwatch since_beat; !closing || !sending.empty() || !is_outbox_empty();) {
            move_messages();
            if (!has_told_of_signal && cli::pending_signal() != 0) {
                has_told_of_signal = true;
                for_each_peer([&](int peer) { send(peer, Tag::stop, Message::of(cli::pending_signal())); });
            }
            if (!closing && since_beat.seconds() >= beat_seconds()) {
                since_beat = {};
                beat();
            }
            std::unique_lock lock{mutex};
            has_mail.wait_for(lock, sending.empty() && receiving.empty() ? 1000us : 20us,
                              [&] { return !outbox.empty(); });
        }
    }

    bool is_outbox_empty() {
        const std::lock_guard lock{mutex};
        return outbox.empty();
    }

    void move_messages() {
        std::list<Transfer> fresh;
        {
            const std::lock_guard lock{mutex};
            fresh.swap(outbox);
        }
        const std::lock_guard lock{calls};
        for (Transfer& out : fresh) {
            MPI_Isend(out.bytes.data(), static_cast<int>(out.bytes.size()), MPI_BYTE, out.peer,
                      static_cast<int>(out.tag), MPI_COMM_WORLD, &out.request);
        }
        sending.splice(sending.end(), fresh);
        for (auto out = sending.begin(); out != sending.end();)
            out = out->is_over() ? sending.erase(out) : std::next(out);
        while (begin_receiving()) continue;
        for (; !receiving.empty() && receiving.front().is_over(); receiving.pop_front()) deliver(receiving.front());
    }

    bool begin_receiving() {
        int found = 0, count = 0;
        MPI_Message message = MPI_MESSAGE_NULL;
        MPI_Status status;
        MPI_Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, &message, &status);
        if (found == 0) return false;
        MPI_Get_count(&status, MPI_BYTE, &count);
        Transfer& in = receiving.emplace_back(
            Transfer{status.MPI_SOURCE, static_cast<Tag>(status.MPI_TAG), std::string(count, '\0')});
        MPI_Imrecv(in.bytes.data(), count, MPI_BYTE, &message, &in.request);
        silence[in.peer] = 0;
        return true;
    }

    void deliver(Transfer& in) {
        Message message{std::move(in.bytes)};
        if (in.tag == Tag::claim) {
            send(in.peer, Tag::frame, on_claim(std::move(message)));
        } else if (in.tag == Tag::stop) {
            ::kill(::getpid(), message.take<int>());
        } else if (in.tag != Tag::alive) {
            const std::lock_guard lock{mutex};
            inbox[{in.peer, in.tag}].push_back(std::move(message));
            stopped_ranks += in.tag == Tag::stopped ? 1 : 0;
            arrived.notify_all();
        }
    }

    double beat_seconds() const { return std::min(patience / 8, 2.0); }

    /// Silence counts in beats rather than by the clock, so that a job may be suspended.
    void beat() {
        for_each_peer([&](int peer) {
            send(peer, Tag::alive, {});
            if ((silence[peer] += beat_seconds()) <= patience) return;
            console.exit(static_cast<int>(ErrorKind::device),
                         fmt::format("error: rank {} has not answered for {} s, and counts as dead", peer, patience));
        });
    }

    void end_job(int status) {
        // The main thread may be within a call of MPI.
        if (status > 128 && !is_open) return;
        if (status > 128 && std::this_thread::get_id() != thread.get_id()) {
            if (rank != 0) send(0, Tag::stopped, {});
            std::unique_lock lock{mutex};
            arrived.wait_for(lock, stopping_time, [&] { return rank == 0 ? stopped_ranks == size - 1 : is_complete; });
            // The signal came while rank 0 was writing the last files.
            if (rank != 0 && is_complete) std::_Exit(0);
        }
        // The launcher passes on the last words only while the job lives.
        std::this_thread::sleep_for(200ms);
        const std::lock_guard lock{calls};
        if (!is_closed && size > 1) MPI_Abort(MPI_COMM_WORLD, status);
    }

    cli::Console& console;
    const double patience;
    int rank = 0, size = 1;
    std::thread thread;
    std::atomic<bool> is_open = false, closing = false;

    /// Held for every MPI call once the thread runs.
    std::mutex calls;
    bool is_closed = false;

    // The thread's own.
    ClaimHandler on_claim;
    std::list<Transfer> sending, receiving;
    std::map<int, double> silence;
    bool has_told_of_signal = false;

    /// Guards what follows.
    std::mutex mutex;
    std::condition_variable has_mail, arrived;
    std::list<Transfer> outbox;
    std::map<std::pair<int, Tag>, std::deque<Message>> inbox;
    int stopped_ranks = 0;
    bool is_complete = false;
};

Post::Post(cli::Console& console, double patience) : state_(std::make_shared<State>(console, patience)) {
    int level = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &state_->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &state_->size);
    console.on_exit([state = state_](int status) {
        if (!state->closing) state->end_job(status);
    });
    if (level < MPI_THREAD_SERIALIZED) engine::fail(ErrorKind::device, "this MPI library does not allow threads");
}

int Post::rank() const { return state_->rank; }

int Post::size() const { return state_->size; }

std::pair<std::vector<std::string>, std::size_t> Post::exchange_on_machine(const std::string& text) {
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, state_->rank, MPI_INFO_NULL, &machine);
    int place = 0, count = 0;
    MPI_Comm_rank(machine, &place);
    MPI_Comm_size(machine, &count);
    std::vector<std::string> texts(count, text);
    for (int sender = 0; sender < count; ++sender) {
        int length = static_cast<int>(text.size());
        MPI_Bcast(&length, 1, MPI_INT, sender, machine);
        texts[sender].resize(length);
        MPI_Bcast(texts[sender].data(), length, MPI_CHAR, sender, machine);
    }
    MPI_Comm_free(&machine);
    // So that no rank counts the silence of one whose drivers are slow to start.
    MPI_Barrier(MPI_COMM_WORLD);
    return {texts, place};
}

void Post::open(ClaimHandler on_claim) {
    state_->on_claim = std::move(on_claim);
    state_->thread = std::thread{[state = state_] { state->run(); }};
    state_->is_open = true;
}

void Post::send(int to, Tag tag, Message message) { state_->send(to, tag, std::move(message)); }

Message Post::receive(int from, Tag tag) {
    std::unique_lock lock{state_->mutex};
    std::deque<Message>& waiting = state_->inbox[{from, tag}];
    state_->arrived.wait(lock, [&] { return !waiting.empty(); });
    Message message = std::move(waiting.front());
    waiting.pop_front();
    return message;
}

void Post::close() {
    state_->closing = true;
    state_->thread.join();
    const std::lock_guard lock{state_->calls};
    state_->is_closed = true;
    MPI_Finalize();
    const std::lock_guard mail{state_->mutex};
    state_->is_complete = true;
    state_->arrived.notify_all();
}

} // namespace angara::mpi
