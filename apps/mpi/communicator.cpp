#include "mpi/communicator.h"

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

#include "common/signals.h"
#include "common/text.h"

namespace angara::mpi {
namespace {

using namespace std::chrono_literals;

/// For how long the ranks that a signal has stopped wait for one another's checkpoints.
constexpr auto stopping_time = 28s;

using Clock = std::chrono::steady_clock;

/// MPI's tags: the farm's channels, and then these.
struct Tag {
    static constexpr int question = Farm::channels, reply = question + 1, alive = reply + 1, stop = alive + 1,
                         stopped = stop + 1;
};

/// A message on its way, in either direction.
struct Transfer {
    int peer = 0;
    int tag = Tag::alive;
    std::string bytes;
    MPI_Request request = MPI_REQUEST_NULL;

    bool is_over() {
        int over = 0;
        MPI_Test(&request, &over, MPI_STATUS_IGNORE);
        return over != 0;
    }
};

} // namespace

struct Communicator::State {
    State(cli::Console& its_console, double its_patience) : console(its_console), patience(its_patience) {}

    void send(int to, int tag, std::string bytes) {
        if (bytes.size() > INT_MAX) throw Error(ErrorKind::device, "the frame is too large to share between ranks");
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
        for (Clock::time_point last_beat = Clock::now(); !closing || !sending.empty() || !is_outbox_empty();) {
            move_messages();
            if (!has_told_of_signal && cli::pending_signal() != 0) {
                has_told_of_signal = true;
                for_each_peer([&](int peer) { send(peer, Tag::stop, std::to_string(cli::pending_signal())); });
            }
            if (!closing && Clock::now() - last_beat >= std::chrono::duration<double>{beat_seconds()}) {
                last_beat = Clock::now();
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
            MPI_Isend(out.bytes.data(), static_cast<int>(out.bytes.size()), MPI_BYTE, out.peer, out.tag, MPI_COMM_WORLD,
                      &out.request);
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
        Transfer& in = receiving.emplace_back(Transfer{status.MPI_SOURCE, status.MPI_TAG, std::string(count, '\0')});
        MPI_Imrecv(in.bytes.data(), count, MPI_BYTE, &message, &in.request);
        silence[in.peer] = 0;
        return true;
    }

    void deliver(Transfer& in) {
        if (in.tag == Tag::question) {
            send(in.peer, Tag::reply, responder(std::move(in.bytes)));
        } else if (in.tag == Tag::stop) {
            ::kill(::getpid(), std::stoi(in.bytes));
        } else if (in.tag != Tag::alive) {
            const std::lock_guard lock{mutex};
            inbox[{in.peer, in.tag}].push_back(std::move(in.bytes));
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
    Responder responder;
    std::list<Transfer> sending, receiving;
    std::map<int, double> silence;
    bool has_told_of_signal = false;

    /// Guards what follows.
    std::mutex mutex;
    std::condition_variable has_mail, arrived;
    std::list<Transfer> outbox;
    std::map<std::pair<int, int>, std::deque<std::string>> inbox;
    int stopped_ranks = 0;
    bool is_complete = false;
};

Communicator::Communicator(cli::Console& console, double patience)
    : state_(std::make_shared<State>(console, patience)) {
    int level = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &state_->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &state_->size);
    console.on_exit([state = state_](int status) {
        if (!state->closing) state->end_job(status);
    });
    if (level < MPI_THREAD_SERIALIZED) throw Error(ErrorKind::device, "this MPI library does not allow threads");
}

int Communicator::rank() const { return state_->rank; }

int Communicator::size() const { return state_->size; }

std::pair<std::vector<std::string>, std::size_t> Communicator::exchange_on_machine(const std::string& text) {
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

void Communicator::open(Responder responder) {
    state_->responder = std::move(responder);
    state_->thread = std::thread{[state = state_] { state->run(); }};
    state_->is_open = true;
}

void Communicator::send(int to, int channel, std::string bytes) { state_->send(to, channel, std::move(bytes)); }

std::string Communicator::receive(int from, int channel) {
    std::unique_lock lock{state_->mutex};
    std::deque<std::string>& waiting = state_->inbox[{from, channel}];
    state_->arrived.wait(lock, [&] { return !waiting.empty(); });
    std::string message = std::move(waiting.front());
    waiting.pop_front();
    return message;
}

std::string Communicator::ask_lead(std::string question) {
    send(0, Tag::question, std::move(question));
    return receive(0, Tag::reply);
}

void Communicator::close() {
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
