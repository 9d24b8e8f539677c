#include "import/archive/zip.h"

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <new>
#include <utility>

#include <minizip/unzip.h>
#include <minizip/zip.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"

namespace angara::engine {
namespace {

/// Below 65,535, at which the count in a ZIP file's directory overflows.
constexpr std::size_t max_entries = 65000;
constexpr std::size_t max_name_size = 1024;
/// Deflate packs no tighter, so a file that claims more lies about its sizes or has entries that overlap.
constexpr std::uint64_t max_expansion = 1032;
/// minizip counts the bytes of one call in an int.
constexpr std::size_t chunk_size = 1 << 24;

/// What minizip reads or writes in place of a file on disk.
struct MemoryFile {
    std::string bytes;
    std::size_t position = 0;

    static MemoryFile& of(void* stream) { return *static_cast<MemoryFile*>(stream); }

    static uLong read(void* /*opaque*/, void* stream, void* data, uLong size) {
        MemoryFile& file = of(stream);
        const std::size_t count = file.bytes.copy(static_cast<char*>(data), size, file.position);
        file.position += count;
        return count;
    }

    static uLong write(void* /*opaque*/, void* stream, const void* data, uLong size) {
        MemoryFile& file = of(stream);
        try {
            file.bytes.replace(file.position, size, static_cast<const char*>(data), size);
        } catch (const std::bad_alloc&) {
            return 0;
        }
        file.position += size;
        return size;
    }

    static long seek(void* /*opaque*/, void* stream, ZPOS64_T offset, int origin) {
        MemoryFile& file = of(stream);
        if (origin == ZLIB_FILEFUNC_SEEK_CUR) offset += file.position;
        if (origin == ZLIB_FILEFUNC_SEEK_END) offset += file.bytes.size();
        if (offset > file.bytes.size()) return -1;
        file.position = offset;
        return 0;
    }

    zlib_filefunc64_def functions() {
        const auto succeed = [](void* /*opaque*/, void* /*stream*/) { return 0; };
        return {[](void* opaque, const void* /*name*/, int /*mode*/) { return opaque; },
                read,
                write,
                [](void* /*opaque*/, void* stream) -> ZPOS64_T { return of(stream).position; },
                seek,
                succeed,
                succeed,
                this};
    }
};

struct Entry {
    unz64_file_pos position;
    std::uint64_t size;
};

[[noreturn]] void refuse_directory() { fail(ErrorKind::input, "it is no ZIP file, or is damaged or cut short"); }

void check_name(std::string_view name) {
    const bool has_odd_letter = name.find_first_of(std::string_view{"\\\0", 2}) != std::string_view::npos;
    if (name.empty() || name.starts_with('/') || has_odd_letter || std::ranges::count(split(name, '/'), "..") > 0)
        fail(ErrorKind::input, "the name \"{}\" is not a plain path within the archive", name);
}

void check_total(std::uint64_t unpacked, std::uint64_t packed) {
    if (unpacked > max_expansion * packed)
        fail(ErrorKind::input, "its {} cannot hold the sizes that its entries claim", format_bytes(packed));
    static const std::uint64_t limit =
        static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES)) * ::sysconf(_SC_PAGESIZE) / 2;
    if (unpacked > limit)
        fail(ErrorKind::device, "it unpacks to more than {}, half of this machine's memory", format_bytes(limit));
}

/// Writing to memory fails only for lack of it.
void check_written(int status) {
    if (status != ZIP_OK) throw std::bad_alloc{};
}

} // namespace

struct ZipReader::State {
    MemoryFile file;
    std::unique_ptr<void, decltype(&unzClose)> zip{nullptr, unzClose};
    std::map<std::string, Entry, std::less<>> entries;
    std::mutex mutex;
};

ZipReader::ZipReader(std::string bytes, Names names) : state_(std::make_unique<State>()) {
    state_->file.bytes = std::move(bytes);
    zlib_filefunc64_def functions = state_->file.functions();
    state_->zip.reset(unzOpen2_64("", &functions));
    void* zip = state_->zip.get();
    unz_global_info64 directory{};
    if (unzGetGlobalInfo64(zip, &directory) != UNZ_OK) refuse_directory();
    if (directory.number_entry > max_entries) fail(ErrorKind::input, "it has more than {} entries", max_entries);

    std::uint64_t total = 0;
    for (std::size_t i = 0; i < directory.number_entry; ++i) {
        unz_file_info64 info{};
        unz64_file_pos position{};
        std::array<char, max_name_size> buffer{};
        if ((i == 0 ? unzGoToFirstFile(zip) : unzGoToNextFile(zip)) != UNZ_OK ||
            unzGetCurrentFileInfo64(zip, &info, buffer.data(), buffer.size(), nullptr, 0, nullptr, 0) != UNZ_OK ||
            unzGetFilePos64(zip, &position) != UNZ_OK) {
            refuse_directory();
        }
        if (info.size_filename > max_name_size) fail(ErrorKind::input, "a name has more than {} bytes", max_name_size);
        const std::string name{buffer.data(), info.size_filename};
        if (names == Names::plain) check_name(name);
        if ((info.flag & 1) != 0 || (info.compression_method != 0 && info.compression_method != Z_DEFLATED))
            fail(ErrorKind::input, "\"{}\" is encrypted, or compressed with something other than deflate", name);
        // Alone first, so that the sum cannot overflow.
        check_total(info.uncompressed_size, state_->file.bytes.size());
        check_total(total += info.uncompressed_size, state_->file.bytes.size());
        if (!state_->entries.emplace(name, Entry{position, info.uncompressed_size}).second && names == Names::plain)
            fail(ErrorKind::input, "it holds \"{}\" twice", name);
    }
}

ZipReader::~ZipReader() = default;

bool ZipReader::contains(std::string_view name) const { return state_->entries.contains(name); }

std::vector<std::string> ZipReader::names() const {
    std::vector<std::string> names;
    names.reserve(state_->entries.size());
    for (const auto& entry : state_->entries) names.push_back(entry.first);
    return names;
}

std::uint64_t ZipReader::size(const std::string& name) const { return state_->entries.at(name).size; }

std::string ZipReader::read(std::string_view name, std::uint64_t max_size) const {
    const auto found = state_->entries.find(name);
    if (found == state_->entries.end()) fail(ErrorKind::input, "the archive has no \"{}\"", name);
    const Entry& entry = found->second;
    if (entry.size > max_size)
        fail(ErrorKind::input, "\"{}\" has {}, and the limit is {}", name, format_bytes(entry.size),
             format_bytes(max_size));

    const std::lock_guard lock{state_->mutex};
    void* zip = state_->zip.get();
    bool is_whole = unzGoToFilePos64(zip, &entry.position) == UNZ_OK && unzOpenCurrentFile(zip) == UNZ_OK;
    // Pages are touched only as data arrives, so a size that is merely claimed costs nothing.
    std::string bytes;
    bytes.reserve(entry.size);
    while (is_whole && bytes.size() < entry.size) {
        const std::size_t done = bytes.size(), count = std::min(entry.size - done, chunk_size);
        bytes.resize(done + count);
        is_whole = unzReadCurrentFile(zip, &bytes[done], count) == static_cast<int>(count);
    }
    // Closing compares the checksum.
    if (unzCloseCurrentFile(zip) != UNZ_OK || !is_whole)
        fail(ErrorKind::input, "\"{}\" is damaged: it does not match its size and checksum", name);
    return bytes;
}

struct ZipWriter::State {
    MemoryFile file;
    zipFile zip = nullptr;
    int method = 0;
};

ZipWriter::ZipWriter(bool compresses) : state_(std::make_unique<State>()) {
    if (compresses) state_->method = Z_DEFLATED;
    zlib_filefunc64_def functions = state_->file.functions();
    state_->zip = zipOpen2_64("", APPEND_STATUS_CREATE, nullptr, &functions);
    if (state_->zip == nullptr) throw std::bad_alloc{};
}

ZipWriter::~ZipWriter() {
    if (state_->zip != nullptr) zipClose(state_->zip, nullptr);
}

void ZipWriter::add(const std::string& name, std::string_view bytes) {
    // 1 January 1980, the earliest date.
    zip_fileinfo info{};
    info.tmz_date.tm_mday = 1;
    const int needs_zip64 = bytes.size() >= std::size_t{1} << 31 ? 1 : 0;
    check_written(zipOpenNewFileInZip64(state_->zip, name.c_str(), &info, nullptr, 0, nullptr, 0, nullptr,
                                        state_->method, Z_BEST_SPEED, needs_zip64));
    for (std::size_t done = 0; done < bytes.size(); done += chunk_size)
        check_written(zipWriteInFileInZip(state_->zip, &bytes[done], std::min(bytes.size() - done, chunk_size)));
    check_written(zipCloseFileInZip(state_->zip));
}

std::string ZipWriter::finish() {
    check_written(zipClose(std::exchange(state_->zip, nullptr), nullptr));
    return std::move(state_->file.bytes);
}

} // namespace angara::engine
