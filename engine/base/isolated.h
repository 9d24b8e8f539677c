// Libraries that cannot be trusted with a damaged file run in another program, angara-reader (apps/reader), where a
// crash, an endless loop or a runaway allocation costs only an error. This contains accidents, and is no sandbox.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/wire.h"

namespace angara::engine {

/// What the reader may use for one file.
struct Allowance {
    /// Beyond what it holds already.
    std::uint64_t bytes = 0;
    /// Of processor time.
    std::uint64_t seconds = 0;
};

/// What the reader is to do with the bytes that follow. apps/reader/main.cpp lists the tasks and their arguments.
struct ReaderRequest {
    std::string task;
    std::vector<std::string> arguments;
    Allowance allowance;
};

inline void transfer(Wire& wire, ReaderRequest& request) { wire(request.task, request.arguments, request.allowance); }

/// The reader's first message. Values pass as they lie in memory, so both sides must be of one release.
std::string_view reader_greeting();

/// A file that is installed with the reader: in the folder that ANGARA_READER_DIR names, beside the library or the
/// program that holds this code, or where an installation keeps it.
std::optional<std::filesystem::path> find_reader_file(std::string_view name);

/// Starts readers on demand, and keeps them for further requests, since loading OpenImageIO takes longer than decoding
/// most textures. A reader that failed is not used again. Thread-safe.
class ReaderPool {
public:
    /// Without a program, angara-reader is looked for.
    explicit ReaderPool(std::filesystem::path program = {});
    ~ReaderPool();
    ReaderPool(const ReaderPool&) = delete;
    ReaderPool& operator=(const ReaderPool&) = delete;

    /// An exception in the reader, its crash, an exhausted allowance or its absence becomes an input error, whose
    /// message leaves out the file's name.
    template <typename Result>
    Result run(const ReaderRequest& request, std::string_view bytes) {
        Result result{};
        run(request, bytes, [&](Wire& wire) { wire(result); });
        return result;
    }

private:
    class Process;

    void run(ReaderRequest request, std::string_view bytes, const std::function<void(Wire&)>& receive);
    std::unique_ptr<Process> take_process();

    std::filesystem::path program_;
    std::mutex mutex_;
    std::vector<std::unique_ptr<Process>> idle_;
};

} // namespace angara::engine
