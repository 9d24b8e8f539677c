#pragma once

#include <filesystem>

namespace angara::engine {

/// Loads a driver for good, bound to the libtbb.so.12 in its own folder and not to the one that the process has.
/// Intel's CPU runtime needs a newer TBB than Debian's, which Angara and Embree have loaded under the same name.
/// Does nothing where the driver cannot be loaded.
void load_with_own_tbb(const std::filesystem::path& driver);

} // namespace angara::engine
