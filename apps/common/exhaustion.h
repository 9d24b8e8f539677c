#pragma once

namespace angara::cli {

/// Drivers and other libraries may crash where memory runs out, and no exception can report that. This makes such an
/// end status 3, with the cause. Any other crash stays what it is.
void report_exhaustion_on_crash();

} // namespace angara::cli
