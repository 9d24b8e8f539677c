#pragma once

#include <atomic>
#include <functional>
#include <string>

#include "device/program_cache.h"

namespace angara::test {

/// A program whose compiler and driver are the test's own, so that it decides when they finish and what they accept.
struct FakeProgram {
    std::string name;
    std::string binary = "the binary of " + name;
    std::function<void()> while_compiling = [] {};
    std::atomic<int> compilations = 0, loads = 0;

    void get_from(engine::ProgramCache& cache) {
        const auto load = [this](std::string_view offered) {
            if (offered != binary) return false;
            ++loads;
            return true;
        };
        const auto compile = [this] {
            ++compilations;
            while_compiling();
            return binary;
        };
        cache.get({engine::digest(name), name, "a device", load, compile});
    }

    /// As a new run would, with nothing in memory.
    void get_from(const engine::CacheOptions& options, const engine::Log& log = {}) {
        engine::ProgramCache cache{options, log};
        get_from(cache);
    }
};

} // namespace angara::test
