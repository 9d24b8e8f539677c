#pragma once

namespace angara::engine {

/// PoCL offers no device without a writable folder. Where the home has none and the user has named none, this makes a
/// private one among the temporary files. Call it before the drivers start, on one thread at a time.
void prepare_pocl_folder();

} // namespace angara::engine
