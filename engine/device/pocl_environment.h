#pragma once

namespace angara::engine {

/// Whether PoCL can write the folder in which it unpacks binaries. It offers no device otherwise.
bool pocl_has_folder();

} // namespace angara::engine
