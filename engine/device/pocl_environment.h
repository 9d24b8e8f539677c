#pragma once

namespace angara::engine {

/// Whether PoCL can write the folder in which it unpacks binaries. It offers no device otherwise.
bool pocl_has_folder();

/// Throws an output error unless that folder has room for the programs of a frame.
void require_pocl_space();

} // namespace angara::engine
