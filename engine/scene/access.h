// The way into the public classes, which hide what they hold.
#pragma once

#include <memory>

#include "angara/detail.h"
#include "base/error.h"

namespace angara::detail {

struct Access {
    template <typename Handle>
    static auto& pointer(Handle& handle) {
        if (!handle.state_) engine::fail(ErrorKind::input, "a value is used after it was moved from");
        return handle.state_;
    }

    template <typename Handle>
    static auto& state(Handle& handle) {
        auto& held = *pointer(handle);
        // Every call that may change a scene comes through here.
        if constexpr (!std::is_const_v<Handle> && requires { held.origin; }) held.origin.is_as_loaded = false;
        return held;
    }

    template <typename Handle, typename State>
    static Handle wrap(std::shared_ptr<const State> state) {
        Handle handle;
        handle.state_ = std::move(state);
        return handle;
    }

    template <typename Handle, typename State>
    static Handle make(State state) {
        return wrap<Handle>(std::make_shared<const State>(std::move(state)));
    }
};

} // namespace angara::detail
