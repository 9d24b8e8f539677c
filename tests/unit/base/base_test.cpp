#include <catch2/catch.hpp>
#include <sys/stat.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/printable.h"
#include "base/text.h"
#include "support/scratch.h"

namespace angara::test {
namespace {

using namespace engine;
using Catch::Contains;
namespace fs = std::filesystem;

TEST_CASE("a file is read back as it was written, and nothing else is left") {
    const Scratch scratch;
    const std::string bytes = GENERATE(std::string{}, std::string{"a\0\r\nb", 5}, std::string(1 << 20, 'x'));
    const fs::path path = scratch / std::string(255, 'n');
    check_writable(path);
    CHECK(fs::is_empty(scratch.path()));
    write_file_atomically(path, bytes);
    CHECK(read_file(path) == bytes);
    CHECK(std::distance(fs::directory_iterator{scratch.path()}, {}) == 1);
}

TEST_CASE("a file is replaced in one step, and keeps its permissions and the links to it") {
    const Scratch scratch;
    const fs::path file = scratch.write("file", "old");
    fs::permissions(file, fs::perms{0640});
    fs::create_hard_link(file, scratch / "reader");
    fs::create_symlink("file", scratch / "link");
    write_file_atomically(scratch / "link", "new");
    CHECK(read_file(file) == "new");
    CHECK(read_file(scratch / "reader") == "old");
    CHECK(fs::is_symlink(scratch / "link"));
    CHECK(fs::status(file).permissions() == fs::perms{0640});
}

TEST_CASE("an unwritable path is reported the same before writing as by it") {
    const Scratch scratch;
    const std::vector<std::pair<fs::path, std::string>> cases{
        {scratch / "absent" / "out.png", "does not exist"},
        {scratch.path(), "is a folder"},
        {scratch.write("file", "") / "out.png", "Not a directory"}};
    for (const auto& [path, cause] : cases) {
        CHECK_THROWS_WITH(check_writable(path), Contains(path.string()) && Contains(cause));
        CHECK_THROWS_WITH(write_file_atomically(path, "x"), Contains(path.string()) && Contains(cause));
    }
}

TEST_CASE("reading refuses what is not a regular file, without waiting") {
    const Scratch scratch;
    REQUIRE(::mkfifo((scratch / "pipe").c_str(), 0600) == 0);
    CHECK_THROWS_WITH(read_file(scratch / "pipe"), Contains("not a regular file"));
    CHECK_THROWS_WITH(read_file(scratch.path()), Contains("is a folder"));
    CHECK_THROWS_WITH(read_file(scratch / "absent"), Contains("absent: No such file"));
}

TEST_CASE("a digest is XXH3's") { CHECK(digest("").hex() == "99aa06d3014798d86001c324468d497f"); }

TEST_CASE("only valid UTF-8 that moves no cursor is printed as it is") {
    CHECK(printable("a\u00e9\u20ac\U0001F600z") == "a\u00e9\u20ac\U0001F600z");
    CHECK(printable("\x1b[\xc2\x9b\xe2\x80\xa8") == R"(\x1b[\xc2\x9b\xe2\x80\xa8)");
    // RFC 3629 forbids overlong forms, surrogates, and code points past U+10FFFF.
    CHECK(printable("\xc0\xaf \xed\xa0\x80 \xf4\x90\x80\x80") == R"(\xc0\xaf \xed\xa0\x80 \xf4\x90\x80\x80)");
    CHECK(printable("\x80z\xe2\x82") == R"(\x80z\xe2\x82)");
}

TEST_CASE("text is split, trimmed and given binary units") {
    CHECK(split(",a,,b", ',') == std::vector<std::string_view>{"", "a", "", "b"});
    CHECK(trimmed({" \ta b\r\n\0", 8}) == "a b");
    CHECK(trimmed(" ").empty());
    CHECK(format_bytes(1023) == "1023 bytes");
    CHECK(format_bytes(1536) == "1.5 KiB");
    CHECK(format_bytes(std::uint64_t{80} << 30) == "80.0 GiB");
}

} // namespace
} // namespace angara::test
