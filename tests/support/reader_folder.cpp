// Test programs do not lie beside angara-reader, so one that links this file names its folder as it starts.
#include <cstdlib>

namespace {

[[maybe_unused]] const int status = ::setenv("ANGARA_READER_DIR", ANGARA_READER_DIR, 1);

} // namespace
