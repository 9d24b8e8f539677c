#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>

#include "base/hash.h"

namespace angara::engine {

/// The files that one job reads and writes. It keeps an output from replacing an input or another output, however they
/// are spelled or linked. The files may come in any order; each function throws an input error for a clash. Any number
/// of outputs may go to a stream such as /dev/null.
class FileClaims {
public:
    FileClaims() = default;
    template <typename Paths>
    explicit FileClaims(const Paths& inputs) {
        for (const std::filesystem::path& input : inputs) add_input(input);
    }

    void add_input(const std::filesystem::path& path);
    void add_output(const std::filesystem::path& path);
    /// As `add_output`, but it is not remembered: for the many files of a series whose names are known to differ.
    void check_output(const std::filesystem::path& path) const;

private:
    /// The numbers of a device, and of a file on it.
    using Inode = std::pair<std::uint64_t, std::uint64_t>;

    void check_place(const std::filesystem::path& path, const std::filesystem::path& place) const;

    /// Digests of resolved paths, since a batch may have millions.
    std::set<Digest> inputs_, outputs_;
    /// These also find hard links, second mounts, and other letter case where the file system ignores it.
    std::map<Inode, std::filesystem::path> input_inodes_;
};

} // namespace angara::engine
