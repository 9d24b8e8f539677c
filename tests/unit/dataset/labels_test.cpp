#include <random>

#include <catch2/catch.hpp>

#include "dataset/model_file.h"
#include "dataset/model_index.h"
#include "dataset/outlines.h"

using namespace angara;
using namespace angara::engine;

namespace {

constexpr int width = 23, height = 17;

/// From specks to a sheet with specks of holes. Its box reaches beyond the picture.
BoxMask random_mask(std::mt19937& random) {
    BoxMask mask{{-2, 3, width + 4, height}};
    const unsigned density = random() % 100 + 1;
    for (std::uint8_t& pixel : mask.pixels) pixel = random() % 100 < density ? 1 : 0;
    return mask;
}

/// By the rule of even and odd crossings, for a pixel's centre.
bool holds(const Outline& outline, int x, int y) {
    bool is_inside = false;
    for (std::size_t index = 0; index < outline.size(); ++index) {
        const glm::dvec2 a{outline[index]}, b{outline[(index + 1) % outline.size()]};
        if ((a.y > y + 0.5) == (b.y > y + 0.5)) continue;
        const glm::dvec2 &top = a.y < b.y ? a : b, &bottom = a.y < b.y ? b : a;
        if (top.x + (y + 0.5 - top.y) / (bottom.y - top.y) * (bottom.x - top.x) > x + 0.5) is_inside = !is_inside;
    }
    return is_inside;
}

} // namespace

TEST_CASE("a mask's runs give back its pixels within the picture") {
    std::mt19937 random{1};
    for (int trial = 0; trial < 200; ++trial) {
        const BoxMask mask = random_mask(random);
        const Region region = encoded(1, mask, width, height);
        const BoxMask back = decoded(region, height);
        std::vector<std::uint16_t> numbers, numbers_back;
        for (int pixel = 0; pixel < width * height; ++pixel) {
            numbers.push_back(mask.has(pixel % width, pixel / width) ? 1 : 0);
            numbers_back.push_back(back.has(pixel % width, pixel / width) ? 1 : 0);
        }
        REQUIRE(numbers == numbers_back);
        if (region.area > 0) REQUIRE(find_regions(numbers, width, height).at(0).runs == region.runs);
    }
}

TEST_CASE("damaged runs keep the pixels before the damage, and set none outside the box") {
    std::mt19937 random{2};
    BoxMask full{{4, 5, 6, 7}};
    std::ranges::fill(full.pixels, 1);
    for (int trial = 0; trial < 2000; ++trial) {
        Region region = encoded(1, full, width, height);
        // The first two lengths, 73 and 7, take three characters.
        region.runs.resize(3);
        for (unsigned count = random() % 40; count > 0; --count) region.runs += static_cast<char>(random());
        const BoxMask mask = decoded(region, height);
        REQUIRE(mask.pixels.size() == full.pixels.size());
        REQUIRE((mask.has(4, 5) && mask.has(4, 11)));
    }
}

TEST_CASE("outlines hold each pixel of a mask once, and none of its holes") {
    std::mt19937 random{3};
    for (int trial = 0; trial < 60; ++trial) {
        const BoxMask mask = random_mask(random);
        const std::vector<Outline> outlines = find_outlines(mask);
        const Outline one = joined(outlines);
        int wrong = 0;
        for (int y = 0; y < height + 5; ++y) {
            for (int x = -3; x < width + 3; ++x) {
                const auto count =
                    std::ranges::count_if(outlines, [&](const Outline& own) { return holds(own, x, y); });
                wrong += count != (mask.has(x, y) ? 1 : 0) || holds(one, x, y) != mask.has(x, y) ? 1 : 0;
            }
        }
        REQUIRE(wrong == 0);
    }
}

TEST_CASE("the diameter is the greatest distance between any two points") {
    std::mt19937 random{4};
    std::normal_distribution<float> normal;
    for (const int count : {1, 2, 9, 100, 700}) {
        // On a sphere nearly every point has a rival.
        std::vector<vec3> points(count);
        for (vec3& point : points) point = glm::normalize(vec3{normal(random), normal(random), normal(random)});
        double greatest = 0;
        for (const vec3& a : points) {
            for (const vec3& b : points) greatest = std::max(greatest, glm::length(dvec3{a - b}));
        }
        CHECK(diameter_of(points) == greatest);
    }
}

TEST_CASE("every model gets a folder of its own within the set's") {
    const std::vector<std::string> names = model_folder_names(
        {"a/Duck.glb", "b/c/duck.glb", "mug.obj", "mug.ply", "fox.glb", "", "...glb", "models.json.glb"});
    CHECK(names == std::vector<std::string>{"a_Duck", "b_c_duck", "mug_obj", "mug_ply", "fox", "000005", "000006",
                                            "models.json_"});
}
