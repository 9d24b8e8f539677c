#include <csignal>

#include <catch2/catch.hpp>
#include <sys/resource.h>
#include <sys/stat.h>

#include "base/file.h"
#include "support/scratch.h"
#include "unit/device/fake_program.h"
#include "unit/device/recorded_log.h"

namespace angara::test {
namespace {

using namespace engine;
namespace fs = std::filesystem;

constexpr uid_t nobody = 65534;

/// Permissions do not bind root, so a test that runs as root becomes the owner of `folder` and nothing more.
class OrdinaryUser {
public:
    explicit OrdinaryUser(const fs::path& folder) {
        if (was_root_) REQUIRE((::chown(folder.c_str(), nobody, nobody) == 0 && ::seteuid(nobody) == 0));
    }
    OrdinaryUser(const OrdinaryUser&) = delete;
    OrdinaryUser& operator=(const OrdinaryUser&) = delete;
    ~OrdinaryUser() {
        if (was_root_ && ::seteuid(0) != 0) std::abort();
    }

private:
    bool was_root_ = ::geteuid() == 0;
};

std::ptrdiff_t count_files(const fs::path& folder) { return std::distance(fs::directory_iterator{folder}, {}); }

std::vector<std::string> listed_programs(const CacheOptions& options) {
    std::vector<std::string> names;
    for (const CachedProgram& entry : list_cache(options)) names.push_back(entry.program);
    return names;
}

struct CacheFixture {
    Scratch scratch;
    CacheOptions options{.directory = scratch / "parent" / "cache"};
    RecordedLog recorded;
    FakeProgram program{"shade"};

    fs::path only_file() const { return list_cache(options).at(0).file; }
};

TEST_CASE_METHOD(CacheFixture, "the look-up order is memory, disk, compiler") {
    ProgramCache first{options, recorded.log()};
    program.get_from(first);
    program.get_from(first);
    program.get_from(options, recorded.log());
    CHECK(program.compilations == 1);
    CHECK(recorded.count("Cache miss") == 1);
    CHECK(recorded.count("Cache hit for shade on a device: memory") == 1);
    CHECK(recorded.count("Cache hit for shade on a device: " + only_file().string()) == 1);
    CHECK(count_files(options.directory) == 1);
}

TEST_CASE_METHOD(CacheFixture, "no truncation or alteration of a file reaches the driver") {
    program.get_from(options);
    const fs::path file = only_file();
    const std::string whole = read_file(file);
    for (std::size_t place = 0; place < whole.size(); ++place) {
        std::string altered = whole;
        altered[place] ^= 1;
        for (const std::string& bytes : {whole.substr(0, place), altered}) {
            scratch.write(file, bytes);
            program.get_from(options, recorded.log());
        }
    }
    CHECK(recorded.count("is damaged") == 2 * std::ssize(whole));
    CHECK(recorded.count("rejected") == 0);
    CHECK(program.loads == 0);
    CHECK(read_file(file) == whole);
}

TEST_CASE_METHOD(CacheFixture, "the folder and its files are for their owner alone, unless they are published") {
    options.readable_by_all = GENERATE(false, true);
    const mode_t previous = ::umask(GENERATE(0, 077));
    program.get_from(options);
    ::umask(previous);
    CHECK(fs::status(options.directory).permissions() == fs::perms(options.readable_by_all ? 0755 : 0700));
    CHECK(fs::status(only_file()).permissions() == fs::perms(options.readable_by_all ? 0644 : 0600));
}

TEST_CASE_METHOD(CacheFixture, "what other users can write is not loaded, unless it is named as a system cache") {
    program.get_from(options);
    const fs::path path = GENERATE(true, false) ? options.directory : only_file();
    SECTION("by its group") { fs::permissions(path, fs::perms::group_write, fs::perm_options::add); }
    SECTION("by all") { fs::permissions(path, fs::perms::others_write, fs::perm_options::add); }
    if (::geteuid() == 0) {
        SECTION("by its owner") { REQUIRE(::chown(path.c_str(), nobody, nobody) == 0); }
    }

    const fs::file_time_type written = fs::last_write_time(only_file());
    program.get_from({.directory = scratch / "own", .system_directories = {scratch / "absent", options.directory}});
    CHECK(program.loads == 1);
    CHECK(fs::last_write_time(only_file()) == written);

    program.get_from(options, recorded.log());
    CHECK(program.loads == 1);
    CHECK(program.compilations == 2);
    CHECK(recorded.count("warning") == 1);
    CHECK(recorded.count(path.string()) == 1);
}

TEST_CASE_METHOD(CacheFixture, "a system cache's binary that the driver rejects gives way to the user's own") {
    FakeProgram older{"shade", "for an older driver"};
    older.get_from({.directory = scratch / "system"});
    options.system_directories = {scratch / "system"};
    program.get_from(options);
    program.get_from(options);
    CHECK(program.compilations == 1);
    CHECK(program.loads == 1);
}

TEST_CASE_METHOD(CacheFixture, "a read-only cache is still read, and costs one warning") {
    const OrdinaryUser user{scratch.path()};
    program.get_from(options);
    fs::permissions(options.directory, fs::perms{0500});
    ProgramCache cache{options, recorded.log()};
    FakeProgram second{"second"}, third{"third"};
    for (FakeProgram* wanted : {&program, &second, &third, &third}) wanted->get_from(cache);
    fs::permissions(options.directory, fs::perms{0700});

    CHECK(program.compilations + second.compilations + third.compilations == 3);
    CHECK(recorded.count("warning") == 1);
    CHECK(recorded.count("Permission denied") == 1);
}

TEST_CASE_METHOD(CacheFixture, "a disk that fills up in mid-file costs a warning and leaves nothing behind") {
    rlimit unlimited{};
    REQUIRE(::getrlimit(RLIMIT_FSIZE, &unlimited) == 0);
    const rlimit full{50, unlimited.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    ::setrlimit(RLIMIT_FSIZE, &full);
    program.get_from(options, recorded.log());
    ::setrlimit(RLIMIT_FSIZE, &unlimited);
    std::signal(SIGXFSZ, handler);

    CHECK(program.compilations == 1);
    CHECK(recorded.count("warning: compiled kernels will not be kept") == 1);
    CHECK(count_files(options.directory) == 0);
}

TEST_CASE_METHOD(CacheFixture, "beyond its size limit, the cache drops what was used least recently") {
    options.size_limit = 35'000;
    const auto use = [&](const std::string& name, std::size_t bytes = 10'000) {
        // An hour passes, since file times are coarse.
        for (const CachedProgram& entry : list_cache(options)) {
            fs::last_write_time(entry.file, fs::last_write_time(entry.file) - std::chrono::hours{1});
        }
        FakeProgram{name, std::string(bytes, 'x')}.get_from(options);
    };
    for (const char* name : {"a", "b", "c", "a", "d"}) use(name);
    CHECK(listed_programs(options) == std::vector<std::string>{"d", "a", "c"});
    use("too large", 40'000);
    CHECK(listed_programs(options) == std::vector<std::string>{"d", "a", "c"});
    use("large", 20'000);
    CHECK(listed_programs(options) == std::vector<std::string>{"large", "d"});
}

TEST_CASE_METHOD(CacheFixture, "clearing removes the cache's own files and no others") {
    CHECK(clear_cache(options).files == 0);
    FakeProgram{"system"}.get_from({.directory = scratch / "system"});
    options.system_directories = {scratch / "system"};
    program.get_from(options);
    ProgramCache{options, {}}.save_failed_source(digest("broken"), "source");
    const std::string stem = "angara-" + digest("killed").hex();
    for (const std::string& name : {stem + ".lock", "." + stem + ".bin.0123abcd.tmp"}) {
        scratch.write(options.directory / name, "");
    }
    const std::vector<std::string> others{"notes.bin", "angara-notes.bin", stem + ".bin.bak", ".tmp",
                                          "sub/" + stem + ".bin"};
    for (const std::string& name : others) scratch.write(options.directory / name, "");

    CHECK(clear_cache(options).files == 4);
    for (const std::string& name : others) CHECK(fs::exists(options.directory / name));
    CHECK(listed_programs(options) == std::vector<std::string>{"system"});
}

} // namespace
} // namespace angara::test
