// Jobs that must spare their inputs, and farms that must agree or stop.

#include <condition_variable>
#include <deque>
#include <future>
#include <latch>
#include <map>

#include "support/scratch.h"
#include "unit/library/jobs_support.h"

using namespace angara;
using namespace angara::test;
namespace fs = std::filesystem;

namespace {

/// What two ranks in one process share.
struct Mailboxes {
    std::mutex mutex;
    std::condition_variable changed;
    /// By receiver and channel.
    std::map<std::pair<int, int>, std::deque<std::string>> messages;
    Farm::Responder responder;
};

class LocalFarm : public Farm {
public:
    LocalFarm(Mailboxes& boxes, int rank) : boxes_(boxes), rank_(rank) {}

    int rank() const override { return rank_; }
    int size() const override { return 2; }
    void close() override {}

    void open(Responder responder) override {
        const std::lock_guard lock{boxes_.mutex};
        if (rank_ == 0) boxes_.responder = std::move(responder);
        boxes_.changed.notify_all();
    }

    void send(int to, int channel, std::string bytes) override {
        const std::lock_guard lock{boxes_.mutex};
        boxes_.messages[{to, channel}].push_back(std::move(bytes));
        boxes_.changed.notify_all();
    }

    std::string receive(int /*from*/, int channel) override {
        std::unique_lock lock{boxes_.mutex};
        std::deque<std::string>& waiting = boxes_.messages[{rank_, channel}];
        boxes_.changed.wait(lock, [&] { return !waiting.empty(); });
        std::string bytes = std::move(waiting.front());
        waiting.pop_front();
        return bytes;
    }

    std::string ask_lead(std::string question) override {
        std::unique_lock lock{boxes_.mutex};
        boxes_.changed.wait(lock, [&] { return boxes_.responder != nullptr; });
        return boxes_.responder(std::move(question));
    }

private:
    Mailboxes& boxes_;
    int rank_;
};

Session& session_of(int rank) {
    static Session second;
    return rank == 0 ? shared_session() : second;
}

std::array<BatchResult, 2> on_two_ranks(const std::function<SceneAndSettings(int rank)>& load, int scenes,
                                        const BatchOptions& options, const JobCallbacks& callbacks = {}) {
    Mailboxes boxes;
    const auto run = [&](int rank) {
        LocalFarm farm{boxes, rank};
        BatchOptions own = options;
        own.farm = &farm;
        std::vector<SceneSource> sources(scenes, {{}, [&] { return load(rank); }});
        for (int scene = 0; scene < scenes; ++scene) sources[scene].name = std::to_string(scene);
        return render_batch(session_of(rank), sources, own, callbacks);
    };
    auto follower = std::async(std::launch::async, run, 1);
    return {run(0), follower.get()};
}

} // namespace

TEST_CASE("no job replaces the file of a loaded bitmap") {
    const Scratch scratch;
    const fs::path file = scratch / "images/000001.png";
    fs::create_directory(file.parent_path());
    shared_renderer().render(plain_sky(1), small).value().save(file);
    const auto written = fs::last_write_time(file);
    Scene lit;
    lit.set_sky(Sky{.map = Bitmap::load(file)});

    const std::vector<SceneSource> scenes{{"000001",
                                           [] {
                                               return SceneAndSettings{plain_sky(2), small};
                                           }},
                                          {"later", [&] {
                                               return SceneAndSettings{lit, small};
                                           }}};
    Session& session = shared_session();
    CHECK(failure_of([&] { render_batch(session, scenes, {.outputs = {scratch / "images/{name}.png"}}); }) ==
          ErrorKind::input);
    CHECK(failure_of([&] { render_dataset(session, lit, small, {.folder = scratch.path(), .views = 2}); }) ==
          ErrorKind::input);
    CHECK(fs::last_write_time(file) == written);
}

TEST_CASE("a placed scene's file is spared after the working directory has changed") {
    const Scratch scratch;
    const fs::path file = scratch.write("ball.json", R"({"version": 1, "objects": [{"shape": {"type": "sphere"}}]})");
    const fs::path before = fs::current_path();
    fs::current_path(scratch.path());
    Scene room;
    room.add_scene("ball", Scene::load("ball.json"));
    fs::current_path(before);
    const BatchOptions options{.outputs = {scratch / "a.exr"}, .stats = file};
    CHECK_THROWS_WITH(render_batch(shared_session(), room, small, options), Catch::Contains("overwrite an input"));
}

// ctest names a mock of that denoiser, which fails.
TEST_CASE("a failed denoiser leaves the noisy picture, in a batch's file and as a session's snapshot") {
    const Scratch scratch;
    RenderSettings settings = small;
    settings.denoiser = Denoiser::oidn;
    Session& session = shared_session();
    CHECK(failure_of([&] { render_batch(session, noisy_scene(), settings, {.outputs = {scratch / "a.exr"}}); }) ==
          ErrorKind::device);
    CHECK(red_of(Image::load(scratch / "a.exr")) == rendered(noisy_scene()));

    session.update(noisy_scene(), settings);
    session.start();
    CHECK(failure_of([&] { session.wait(); }) == ErrorKind::device);
    CHECK(red_of(session.snapshot().value().image) == rendered(noisy_scene()));
}

TEST_CASE("cancelling any rank of a farm stops all, with the samples so far") {
    const Scratch scratch;
    const int cancelled = GENERATE(0, 1), frames = GENERATE(1, 5);
    const BatchOptions options{
        .outputs = {scratch / "#.exr"}, .sequence = {.turntable = frames}, .checkpoint = {.file = scratch / "#.film"}};
    const JobCallbacks cancelling{.preview = [&](const Image&) { session_of(cancelled).cancel(); }};
    const auto load = [](int) { return SceneAndSettings{plain_sky(2), endless}; };
    for (const BatchResult& result : on_two_ranks(load, 1, options, cancelling)) {
        CHECK(result.cancelled);
        CHECK(result.written == 0);
    }
    const auto is_film = [](const fs::path& file) { return file.extension() == ".film"; };
    CHECK(std::ranges::all_of(fs::directory_iterator{scratch.path()}, is_film));
    CHECK_FALSE(fs::is_empty(scratch.path()));
}

TEST_CASE("the frames of one scene among several never come from two different copies of it") {
    const Scratch scratch;
    // Neither goes on until both have a frame of the first scene.
    std::latch both_have_read{2};
    std::array<bool, 2> has_read{};
    const auto load = [&](int rank) {
        if (!std::exchange(has_read.at(rank), true)) both_have_read.arrive_and_wait();
        return SceneAndSettings{plain_sky(1.0f + static_cast<float>(rank)), small};
    };
    const BatchOptions options{.outputs = {scratch / "{name}/#.exr"}, .sequence = {.turntable = 4}};
    const std::vector<std::string> failed = on_two_ranks(load, 2, options)[0].failed;
    CHECK(std::ranges::count(failed, "0") == 1);
    std::set<float> radiances;
    for (const fs::path& file : fs::directory_iterator{scratch / "0"}) radiances.insert(red_of(Image::load(file))[0]);
    CHECK(radiances.size() == 1);
}
