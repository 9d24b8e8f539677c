// ZIP files in memory, through minizip.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace angara::engine {

/// Throws input errors, which leave the ZIP file's own name out. Thread-safe.
class ZipReader {
public:
    /// `plain` refuses a name that is repeated or leaves the folder. With `any`, the first entry of a name counts.
    enum class Names { plain, any };

    /// Refuses sizes that would exhaust the memory.
    explicit ZipReader(std::string bytes, Names names = Names::plain);
    ~ZipReader();
    ZipReader(const ZipReader&) = delete;
    ZipReader& operator=(const ZipReader&) = delete;

    bool contains(std::string_view name) const;
    std::vector<std::string> names() const;
    /// Of an entry that is there, once it is unpacked.
    std::uint64_t size(const std::string& name) const;
    /// One entry, unpacked and compared with its checksum.
    std::string read(std::string_view name, std::uint64_t max_size) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// The same entries give the same bytes, since no date is stored.
class ZipWriter {
public:
    explicit ZipWriter(bool compresses = true);
    ~ZipWriter();
    ZipWriter(const ZipWriter&) = delete;
    ZipWriter& operator=(const ZipWriter&) = delete;

    void add(const std::string& name, std::string_view bytes);
    /// Returns the file. Nothing can be added afterwards.
    std::string finish();

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace angara::engine
