// FBX's syntax, in all its encodings.
#include <bit>
#include <random>

#include <catch2/catch.hpp>
#include <fmt/format.h>
#include <zlib.h>

#include "import/fbx/records.h"

namespace angara::engine::fbx {

using Catch::Contains;

namespace {

struct Tree {
    std::string name;
    /// It has either the array, or the other three.
    std::vector<double> array;
    std::int64_t id = 0;
    double real = 0;
    std::string text;
    std::vector<Tree> children;
};

Tree random_tree(std::mt19937_64& random, int depth) {
    const auto real = [&] {
        return std::ldexp(static_cast<std::int32_t>(random()), static_cast<int>(random() % 80) - 60);
    };
    Tree tree{std::string(1 + random() % 9, static_cast<char>('A' + random() % 26))};
    if (random() % 3 == 0) {
        tree.array.resize(1 + random() % 20);
        std::ranges::generate(tree.array, real);
        return tree;
    }
    tree.id = static_cast<std::int64_t>(random());
    tree.real = real();
    for (std::size_t i = random() % 8; i > 0; --i) tree.text += " ;:,{}*a\\"[random() % 9];
    for (std::size_t i = random() % (5 - depth); i > 0; --i) tree.children.push_back(random_tree(random, depth + 1));
    return tree;
}

std::string as_text(const Tree& tree) {
    if (!tree.array.empty())
        return fmt::format("{}: *{} {{\r\n\ta: {}\r\n}} ;a comment\n", tree.name, tree.array.size(),
                           fmt::join(tree.array, "\n,"));
    std::string text = fmt::format("{}: {}, {},\n\"{}\"", tree.name, tree.id, tree.real, tree.text);
    if (tree.children.empty()) return text + '\n';
    text += " {\n";
    for (const Tree& child : tree.children) text += as_text(child);
    return text + "}\n";
}

struct Binary {
    bool is_wide = false, is_big_endian = false, deflates = false;

    template <typename Number>
    std::string bytes(Number number) const {
        auto stored = std::bit_cast<std::array<char, sizeof number>>(number);
        if (is_big_endian) std::ranges::reverse(stored);
        return {stored.data(), stored.size()};
    }
    std::string length(std::size_t size) const { return bytes(static_cast<std::uint32_t>(size)); }
    std::string offset(std::uint64_t size) const { return is_wide ? bytes(size) : length(size); }
    std::string closing() const { return offset(0) + offset(0) + offset(0) + '\0'; }

    std::string values(const Tree& tree) const {
        if (tree.array.empty())
            return 'L' + bytes(tree.id) + 'D' + bytes(tree.real) + 'S' + length(tree.text.size()) + tree.text;
        std::string data;
        for (const double number : tree.array) data += bytes(number);
        if (deflates) {
            uLongf size = compressBound(data.size());
            std::string packed(size, '\0');
            compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(data.data()),
                     data.size());
            data = packed.substr(0, size);
        }
        return 'd' + length(tree.array.size()) + length(deflates ? 1 : 0) + length(data.size()) + data;
    }

    void append(std::string& file, const Tree& tree) const {
        const std::size_t start = file.size();
        file += offset(0) + offset(tree.array.empty() ? 3 : 1) + offset(values(tree).size()) +
                static_cast<char>(tree.name.size()) + tree.name + values(tree);
        for (const Tree& child : tree.children) append(file, child);
        if (!tree.children.empty()) file += closing();
        file.replace(start, offset(0).size(), offset(file.size()));
    }

    std::string header(std::uint32_t version) const {
        return std::string{"Kaydara FBX Binary  \0\x1A", 22} + static_cast<char>(is_big_endian) + bytes(version);
    }

    std::string file(const Tree& tree) const {
        std::string result = header(is_wide ? 7500 : 7400);
        append(result, tree);
        return result + closing();
    }
};

bool matches(const Record& record, const Tree& tree) {
    interchange::Budget budget{0};
    if (record.name != tree.name) return false;
    if (!tree.array.empty()) return read_array<double>(record, budget) == tree.array;
    return record.integer(0, 0) == tree.id && record.real(1, 0) == tree.real && record.text(2) == tree.text &&
           std::ranges::equal(record.children, tree.children, matches);
}

} // namespace

TEST_CASE("FBX: random records come back equal from text and from every binary encoding") {
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
        CAPTURE(seed);
        std::mt19937_64 random{seed};
        const Tree tree = random_tree(random, 0);
        const Binary binary{(seed & 1) != 0, (seed & 2) != 0, (seed & 4) != 0};
        for (const std::string& file : {"; FBX 7.4.0 project file\n" + as_text(tree), binary.file(tree)})
            CHECK(matches(read_records(file).root.children.at(0), tree));
    }
}

TEST_CASE("FBX: a binary file that ends within a record is refused as cut short") {
    const Tree tree{.name = "Outer", .text = "text", .children = {{"Inner", {1, 2, 3}}}};
    const Binary binary{GENERATE(false, true)};
    const std::string file = binary.file(tree);
    for (std::size_t size = binary.header(0).size() + 1; size < file.size() - binary.closing().size(); ++size)
        CHECK_THROWS_WITH(read_records(file.substr(0, size)), Contains("cut short"));
}

TEST_CASE("FBX: files from before FBX 7 are refused by their version") {
    CHECK_THROWS_WITH(read_records(Binary{}.header(6100)), Contains("FBX 6.1 file"));
    CHECK_THROWS_WITH(read_records(Binary{}.header(3000)), Contains("FBX 3.0 file"));
    CHECK_THROWS_WITH(read_records("FBXHeaderExtension: {\n FBXVersion: 6100\n}"), Contains("FBX 6.1 file"));
    CHECK_THROWS_WITH(read_records("; FBX 5.8.0 project file\n} other syntax"), Contains("FBX 5.8 file"));
    CHECK_THROWS_WITH(read_records("<html>"), Contains("not an FBX file"));
}

TEST_CASE("FBX: nesting and the length of arrays have limits") {
    std::string nested = "FBXVersion: 7400\n";
    for (int depth = 0; depth < 100; ++depth) nested += "A: {\n";
    CHECK_THROWS_WITH(read_records(nested), Contains("64 deep"));

    interchange::Budget budget{0};
    const std::string data(1 << 20, '\0');
    Record vast{"Vertices", {{Value::Kind::binary_array, 'd', true, false, UINT32_MAX, 0, data}}};
    CHECK_THROWS_WITH(read_array<double>(vast, budget), Contains("Vertices") && Contains("cannot hold"));
    vast.values[0].integer = 100'000'000;
    CHECK_THROWS_WITH(read_array<double>(vast, budget), Contains("256.0 MiB"));
}

} // namespace angara::engine::fbx
