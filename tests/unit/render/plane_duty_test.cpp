#include <future>

#include <catch2/catch.hpp>

#include "render/plane_duty.h"

using namespace angara::engine;

TEST_CASE("the planes go to the first of the strongest workers, and never to a weaker one") {
    PlaneDuty duty{{1, 9, 9}, true};
    CHECK_FALSE(duty.suits(0));
    CHECK_FALSE(duty.claim(0));
    CHECK(duty.claim(2));
    CHECK_FALSE(duty.claim(1));
    duty.finish();
    CHECK_FALSE(duty.wait_and_claim(1));
    CHECK(duty.status() == FrameStatus::done);
}

TEST_CASE("a weaker worker that stands by takes over the planes of one that fails") {
    PlaneDuty duty{{1, 9}, true};
    REQUIRE(duty.claim(1));
    auto standing_by = std::async(std::launch::async, [&] { return duty.wait_and_claim(0); });
    duty.fail(1);
    CHECK(standing_by.get());
    duty.fail(0);
    CHECK(duty.status() == FrameStatus::all_workers_failed);
}

TEST_CASE("cancelling releases a worker that stands by") {
    PlaneDuty duty{{1, 9}, true};
    auto standing_by = std::async(std::launch::async, [&] { return duty.wait_and_claim(0); });
    duty.cancel();
    CHECK_FALSE(standing_by.get());
}
