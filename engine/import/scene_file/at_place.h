#pragma once

#include "import/scene_file/values.h"

namespace angara::engine::scene_file {

/// Calls `action`, whose input errors then begin with the path of `place`.
template <typename Action>
auto at_place(const Json& place, const Action& action) {
    try {
        return action();
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::input) throw;
        place.refuse(error.what());
    }
}

} // namespace angara::engine::scene_file
