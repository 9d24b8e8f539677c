// A reader whose tasks misbehave on request.
#include <cstdlib>
#include <ctime>
#include <stdexcept>

#include <unistd.h>

#include "reader/serve.h"

using namespace angara::reader;

namespace {

Task prepare(const angara::engine::ReaderRequest& request) {
    return [&](std::string_view bytes) {
        if (request.task == "throw") throw std::runtime_error{"its own words"};
        if (request.task == "abort") std::abort();
        while (request.task == "spin" && std::clock() >= 0) {
        }
        if (request.task == "pid") return reply_with(::getpid());
        return reply_with(std::string(std::stoul(request.arguments.at(0)), bytes.at(0)));
    };
}

} // namespace

int main() { serve(prepare); }
