// The other side of base/isolated.h.
#pragma once

#include <functional>
#include <string>
#include <utility>

#include "base/isolated.h"

namespace angara::reader {

/// Sends a task's result.
using Reply = std::function<void(engine::Wire&)>;

template <typename Result>
Reply reply_with(Result result) {
    return [result = std::move(result)](engine::Wire& wire) mutable { wire(result); };
}

/// Runs within the request's allowance. What it throws becomes the message of an input error.
using Task = std::function<Reply(std::string_view bytes)>;

/// Answers the requests on standard input until it closes, and exits. `prepare` runs before the allowance applies.
[[noreturn]] void serve(Task (*prepare)(const engine::ReaderRequest&));

} // namespace angara::reader
