#include "dataset/poses.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "import/file_access.h"
#include "import/json.h"

namespace angara::engine {
namespace {

using glm::dmat3;

/// A frame's own values, and the file's where it has none.
struct Frame {
    Json own, file;
    Json operator[](std::string_view key) const { return own[key] ? own[key] : file[key]; }
};

void refuse_distortion(const Frame& frame) {
    constexpr std::string_view cure = "undistort the cameras first, or replace them with --intrinsics or --fov";
    constexpr std::array perspectives{"OPENCV", "FULL_OPENCV", "PINHOLE", "SIMPLE_PINHOLE", "RADIAL", "SIMPLE_RADIAL"};
    const Json model = frame["camera_model"], fisheye = frame["is_fisheye"];
    if (model && std::ranges::count(perspectives, model.text()) == 0)
        model.refuse(fmt::format("{} is not a pinhole camera; {}", model.dump(), cure));
    if (fisheye.boolean(false)) fisheye.refuse(fmt::format("a fisheye is not a pinhole camera; {}", cure));

    std::vector<Json> coefficients = frame["distortion_params"].elements();
    for (const char* key : {"k1", "k2", "k3", "k4", "k5", "k6", "p1", "p2"}) coefficients.push_back(frame[key]);
    for (const Json& coefficient : coefficients) {
        if (coefficient && coefficient.real() != 0)
            coefficient.refuse(fmt::format("lens distortion cannot be rendered; {}", cure));
    }
}

/// From a length or from an angle, where either is there.
std::optional<double> read_focal_length(const Json& length, const Json& angle, int pixels) {
    if (length) {
        if (!(length.number() > 0)) length.refuse("expected a focal length above 0, in pixels");
        return length.real();
    }
    if (!angle) return {};
    if (!(angle.number() > 0 && angle.real() < std::numbers::pi)) angle.refuse("expected radians between 0 and pi");
    return focal_length(pixels, angle.real());
}

Intrinsics read_intrinsics(const Frame& frame, const PoseOptions& options) {
    // NeRF-synthetic's, whose files do not say so.
    constexpr glm::ivec2 usual_size{800, 800};
    glm::ivec2 size = options.size.value_or(usual_size);
    if (frame["w"] || frame["h"])
        size = {frame["w"].integer(1, RenderSettings::max_size), frame["h"].integer(1, RenderSettings::max_size)};

    Intrinsics lens{size.x, size.y};
    if (options.with_lenses) {
        refuse_distortion(frame);
        // A frame's own angle wins over the file's length.
        const auto read = [&](const char* length, const char* angle, int pixels) {
            const std::optional<double> own = read_focal_length(frame.own[length], frame.own[angle], pixels);
            return own ? own : read_focal_length(frame.file[length], frame.file[angle], pixels);
        };
        const auto fx = read("fl_x", "camera_angle_x", size.x), fy = read("fl_y", "camera_angle_y", size.y);
        if (!fx && !fy) frame.own.refuse("there is no fl_x or camera_angle_x; add one, or give --intrinsics or --fov");
        lens.fx = fx ? *fx : *fy;
        lens.fy = fy.value_or(lens.fx);
        lens.cx = frame["cx"] ? frame["cx"].real() : 0.5 * size.x;
        lens.cy = frame["cy"] ? frame["cy"].real() : 0.5 * size.y;
    }
    return resized(lens, options.size.value_or(size));
}

dmat4 read_pose(const Json& matrix) {
    if (matrix.size() != 3 && matrix.size() != 4) matrix.refuse("expected three or four rows of four numbers");
    dmat4 rows{1};
    for (int row = 0; row < static_cast<int>(matrix.size()); ++row)
        rows[row] = matrix.element(row).vector<glm::dvec4>();
    dmat4 pose = glm::transpose(rows);

    // Enough for numbers that were written with four decimals.
    constexpr double tolerance = 1e-3, rounding = 1e-12;
    const dmat3 axes{pose}, excess = glm::transpose(axes) * axes - dmat3{1};
    const double error = std::max({glm::length(excess[0]), glm::length(excess[1]), glm::length(excess[2]),
                                   glm::distance(rows[3], glm::dvec4{0, 0, 0, 1})});
    if (!(error <= tolerance) || glm::determinant(axes) < 0) {
        matrix.refuse("is not rigid; expected rows of a rotation and a position, without scale, shear or mirroring");
    }
    if (error <= rounding) return pose;

    // The matrix that is written must be the one that is rendered.
    const dvec3 back = glm::normalize(axes[2]), right = glm::normalize(glm::cross(axes[1], back));
    return {{right, 0}, {glm::cross(back, right), 0}, {back, 0}, {dvec3{pose[3]}, 1}};
}

/// Whether all cameras are level in a world where that axis points up.
bool are_level(const std::vector<Pinhole>& cameras, int axis) {
    return std::ranges::all_of(cameras,
                               [&](const Pinhole& camera) { return std::abs(camera.to_world[0][axis]) < 1e-3; });
}

} // namespace

std::vector<Pinhole> read_poses(const std::filesystem::path& path, const PoseOptions& options, const Log& log) {
    const dmat4 from_z_up{dmat3{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}};
    const std::string text = FileAccess{options.confine}.read(path);
    std::vector<Pinhole> cameras;
    std::optional<bool> z_up = options.z_up;
    try {
        const nlohmann::json document = parse_json(text);
        const Json file{document};
        if (file["frames"].size() == 0) file["frames"].refuse("expected a list of at least one frame");
        if (!z_up.has_value() && file["up_axis"]) z_up = file["up_axis"].choice({"+Y", "+Z"}) == 1;
        for (const Json& frame : file["frames"].elements()) {
            const dmat4 pose = read_pose(frame["transform_matrix"]);
            cameras.push_back(
                {read_intrinsics({frame, file}, options), z_up.value_or(false) ? from_z_up * pose : pose});
        }
    } catch (const Error& error) {
        fail(error.kind(), "{}: {}", path.string(), error.what());
    }
    if (!z_up.has_value() && are_level(cameras, 2) && !are_level(cameras, 1)) {
        log.print(LogLevel::notice, "The cameras of {} look as if +Z were up; if so, add --poses-up z", path.string());
    }
    return cameras;
}

} // namespace angara::engine
