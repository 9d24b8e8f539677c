// What the public classes hold, and the way in. The public types and the engine's have many names in common.
#pragma once

#include <memory>
#include <new>
#include <string_view>

#include "angara/bitmap.h"
#include "angara/transform.h"
#include "base/error.h"
#include "import/import.h"

namespace angara::detail {

struct BitmapState {
    std::shared_ptr<const engine::Bitmap> bitmap;
};

struct MaterialState {
    engine::Material material;
};

struct MeshState {
    std::shared_ptr<const engine::Geometry> geometry;
};

template <typename... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) {
    engine::fail(ErrorKind::input, format, std::forward<Args>(args)...);
}

struct Access {
    template <typename Handle>
    static auto& state(Handle& handle) {
        if (!handle.state_) refuse("a value is used after it was moved from");
        // Every call that may change a scene comes through here.
        if constexpr (!std::is_const_v<Handle> && requires { handle.state_->origin; })
            handle.state_->origin.is_as_loaded = false;
        return *handle.state_;
    }

    template <typename Handle, typename State>
    static Handle make(State state) {
        Handle handle;
        handle.state_ = std::make_shared<const State>(std::move(state));
        return handle;
    }
};

/// Calls `action`, and lets no exception out but `Error` and `std::bad_alloc`.
template <typename Action>
auto guarded(const Action& action) {
    try {
        return action();
    } catch (const Error&) {
        throw;
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        engine::fail(ErrorKind::internal, "internal error: {}", error.what());
    }
}

/// For two enumerations in the same order. A cast can give a public one any value.
template <typename To, typename From>
To checked_enum(std::string_view what, From value, From last) {
    if (value < From{} || value > last) refuse("{} is no {}", static_cast<int>(value), what);
    return static_cast<To>(value);
}

inline engine::vec2 to_engine(const Vec2& v) { return {v.x, v.y}; }
inline engine::vec3 to_engine(const Vec3& v) { return {v.x, v.y, v.z}; }
inline engine::vec4 to_engine(const Vec4& v) { return {v.x, v.y, v.z, v.w}; }
inline engine::dvec3 to_engine(const Point& p) { return {p.x, p.y, p.z}; }
inline Vec2 to_public(const engine::vec2& v) { return {v.x, v.y}; }
inline Vec3 to_public(const engine::vec3& v) { return {v.x, v.y, v.z}; }

engine::dmat4 to_engine(const Transform& transform);
Transform to_public(const engine::dmat4& matrix);

/// Throws an input error for an option outside its range.
engine::ImportOptions to_engine(const LoadOptions& options);

/// Drops whatever the callback throws, since it may be called on a thread that cannot handle it.
engine::Log make_log(const LogCallback& callback, LogLevel level);

} // namespace angara::detail
