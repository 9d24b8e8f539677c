#pragma once

namespace angara {

/// Sets the environment variables with which PoCL, the driver for CPUs, compiles each kernel only once and works with a
/// read-only home. Variables that are set already keep their values. No other call of the library changes the
/// environment.
///
/// Call it first thing in `main`, before any other thread exists and before anything uses OpenCL. Without it, images
/// are the same, but PoCL compiles each kernel a second time on every machine.
void prepare_environment();

} // namespace angara
