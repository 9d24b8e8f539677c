// Open Image Denoise on a machine with two GPUs: one on PCI bus 3, and one whose UUID begins with 7. It filters
// nothing, and prints the device that it was given. With MOCK_OIDN_FAILS set, filtering fails.

#include <cstdio>
#include <cstdlib>
#include <utility>

namespace {

/// A handle is its own name.
void* handle(const char* name) { return const_cast<char*>(name); }

int pending_error = 0;

void* no_device() {
    pending_error = 2;
    return nullptr;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

void* oidnNewDevice(int type) { return handle(type == 1 ? "the CPU" : "its default"); }
void* oidnNewDeviceByUUID(const unsigned char* uuid) { return uuid[0] == 7 ? handle("UUID 7") : no_device(); }
void* oidnNewDeviceByPCIAddress(int /*domain*/, int bus, int /*device*/, int /*function*/) {
    return bus == 3 ? handle("bus 3") : no_device();
}
void oidnCommitDevice(const char* device) { std::fprintf(stderr, "OIDN runs on %s\n", device); }
int oidnGetDeviceError(void* /*device*/, const char** /*message*/) { return std::exchange(pending_error, 0); }
void* oidnNewFilter() { return handle("filter"); }
void* oidnNewBuffer() { return handle("buffer"); }
void oidnReleaseDevice() {}
void oidnReleaseFilter() {}
void oidnReleaseBuffer() {}
void oidnReadBuffer() {}
void oidnWriteBuffer() {}
void oidnSetFilterImage() {}
void oidnSetFilterBool() {}
void oidnCommitFilter() {}
void oidnExecuteFilter() { pending_error = std::getenv("MOCK_OIDN_FAILS") != nullptr ? 4 : 0; }
}
// NOLINTEND(readability-identifier-naming)
