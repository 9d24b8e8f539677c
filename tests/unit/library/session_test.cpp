// Session, through the public headers alone.

#include <atomic>
#include <future>
#include <thread>

#include "unit/library/jobs_support.h"

using namespace angara;
using namespace angara::test;
using namespace std::chrono_literals;

namespace {

Snapshot snapshot_of(const Session& session, std::uint64_t frame) {
    for (;; std::this_thread::sleep_for(2ms)) {
        if (const auto snapshot = session.snapshot(); snapshot && snapshot->frame == frame) return *snapshot;
    }
}

} // namespace

TEST_CASE("every mode of a session ends with the renderer's bits") {
    const SessionMode mode = GENERATE(SessionMode::final_image, SessionMode::progressive, SessionMode::interactive);
    std::atomic<int> changes = 0;
    Session session{{.mode = mode, .changed = [&] { ++changes; }}};
    session.update(noisy_scene(), small);
    const std::uint64_t frame = session.start();
    CHECK(red_of(session.wait().value()) == rendered(noisy_scene()));
    CHECK(session.snapshot().value().is_finished);
    CHECK(session.snapshot().value().frame == frame);
    CHECK(session.progress().done == 12 * 8 * 4);
    CHECK(changes > 0);
}

TEST_CASE("a running frame has snapshots, and another thread can cancel it") {
    Session session;
    session.update(plain_sky(2), endless);
    const Snapshot early = snapshot_of(session, session.start());
    CHECK_FALSE(early.is_finished);
    CHECK(early.image.samples_per_pixel() >= 1);
    CHECK(is_everywhere(early.image.channel("R"), 2));
    CHECK_FALSE(session.wait_for(1ms));

    auto waiting = std::async(std::launch::async, [&] { return session.wait(); });
    session.cancel();
    CHECK_FALSE(waiting.get());
    CHECK(session.snapshot());

    session.update(plain_sky(3), small);
    session.start();
    CHECK(is_everywhere(session.wait().value().channel("R"), 3));
}

TEST_CASE("a new start replaces the running frame, and no old sample reaches it") {
    Session session;
    session.update(plain_sky(2), endless);
    snapshot_of(session, session.start());
    session.update(plain_sky(5), endless);
    CHECK(is_everywhere(session.snapshot().value().image.channel("R"), 2));
    CHECK(is_everywhere(snapshot_of(session, session.start()).image.channel("R"), 5));
}

TEST_CASE("a refused update keeps the earlier one") {
    Session& session = shared_session();
    session.update(plain_sky(2), small);
    CHECK(failure_of([&] { session.update(plain_sky(3), {.samples = 0}); }) == ErrorKind::input);
    session.start();
    CHECK(is_everywhere(session.wait().value().channel("R"), 2));
}

TEST_CASE("a session without a device says so when it is waited for") {
    Session session{{.renderer = {.devices = "999"}}};
    CHECK(failure_of([&] { session.start(); }) == ErrorKind::input);
    CHECK_FALSE(session.wait());
    session.update(Scene{}, small);
    session.start();
    CHECK(failure_of([&] { session.wait(); }) == ErrorKind::device);
    CHECK(failure_of([&] { session.wait_for_devices(); }) == ErrorKind::device);
}

TEST_CASE("a scene's framing is applied when it is rendered") {
    Scene scene = plain_sky(1);
    scene.add_mesh("sail", sail(), scene.add_material("glow", glowing(3)));
    scene.set_framing({.look_from = Point{0.2, 0.2, 1}, .look_at = Point{0.2, 0.2, 0}, .fov = 2});
    CHECK(is_everywhere(rendered(scene), 3));
    scene.set_framing({.look_from = Point{0.2, 0.2, 1}, .look_at = Point{0.2, 0.2, 2}});
    CHECK(is_everywhere(rendered(scene), 1));
    CHECK(failure_of([&] { scene.set_framing({.fov = 180}); }) == ErrorKind::input);
}
