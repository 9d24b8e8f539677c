#include "device/program.h"

#include <thread>

#include "base/error.h"
#include "base/free_memory.h"
#include "base/text.h"
#include "device/compiler_process.h"
#include "device/pocl_environment.h"
#include "device/pocl_launch.h"

namespace angara::engine {
namespace {

/// Bytes of the host's memory, with room to spare for the largest program.
constexpr std::size_t loader_memory = std::size_t{128} << 20, compiler_memory = std::size_t{256} << 20;

/// A driver's compiler and loader end the process where memory or the disk runs out.
void require_room(const DeviceInfo& device, std::size_t memory) {
    require_free_memory(memory, "the kernels");
    if (is_pocl(device)) require_pocl_space();
}

/// LLVM may throw through a driver's C code, whose locks then stay held. Ending the process is better than the deadlock
/// that would follow.
template <typename Call>
auto without_unwinding(const Call& call) noexcept {
    return call();
}

cl_int build(const Context& context, const cl::Program& program, const std::string& flags) {
    return without_unwinding([&] { return program.build(context.device, flags.c_str()); });
}

cl::Program from_source(const Context& context, ProgramCache& cache, const ProgramSource& source,
                        const std::string& flags) {
    cl_int code = CL_SUCCESS;
    cl::Program program{context.context, source.text, false, &code};
    context.check(code, "clCreateProgramWithSource");
    code = build(context, program, flags);
    const std::string output{trimmed(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(context.device))};

    if (code != CL_SUCCESS) {
        std::string message = fmt::format("{}: cannot compile {}: clBuildProgram failed with {}\nflags: {}",
                                          describe(context.info), source.name, describe_code(code), flags);
        const std::filesystem::path saved = cache.save_failed_source(program_key(context.info, source), source.text);
        if (!saved.empty()) message += "\nsource: " + saved.string();
        if (!output.empty()) message += "\n" + output;
        throw Error(ErrorKind::device, message);
    }
    if (!output.empty()) {
        context.log.print(LogLevel::detail, "Compiler log of {} for {}:\n{}", source.name, context.info.name, output);
    }
    return program;
}

/// Counts this process's compilations for NVIDIA's driver while it lives.
class CompilerTurn {
public:
    explicit CompilerTurn(const DeviceInfo& device) : step_(device.is_nvidia ? 1 : 0) {
        // Each process has a context of its own, which takes up to half a gigabyte of the device.
        const std::uint64_t most = std::min<std::uint64_t>(std::thread::hardware_concurrency(), device.memory >> 31);
        const unsigned others = running.fetch_add(step_);
        // The machine code comes back only through the driver's own cache.
        needs_process_ = device.is_nvidia && others > 0 && others < most && environment("CUDA_CACHE_DISABLE") != "1";
    }
    ~CompilerTurn() { running -= step_; }
    CompilerTurn(const CompilerTurn&) = delete;
    CompilerTurn& operator=(const CompilerTurn&) = delete;

    /// Whether the driver is busy, and there is room for another process.
    bool needs_process() const { return needs_process_; }

private:
    static inline std::atomic<unsigned> running = 0;
    unsigned step_;
    bool needs_process_ = false;
};

} // namespace

cl::Program from_binary(const Context& context, std::string_view binary, const std::string& flags) {
    cl_int code = CL_SUCCESS;
    cl::Program program{context.context, {context.device}, {{binary.begin(), binary.end()}}, nullptr, &code};
    if (code != CL_SUCCESS || build(context, program, flags) != CL_SUCCESS) return {};
    return program;
}

std::string binary_of(const cl::Program& program) {
    cl_int code = CL_SUCCESS;
    const cl::Program::Binaries binaries =
        without_unwinding([&] { return program.getInfo<CL_PROGRAM_BINARIES>(&code); });
    if (code != CL_SUCCESS || binaries.size() != 1) return {};
    return {binaries[0].begin(), binaries[0].end()};
}

std::string build_flags(const DeviceInfo& device, const ProgramSource& source) {
    // Not -cl-fast-relaxed-math: kernels rely on infinities, and on noticing NaN.
    std::string flags = "-cl-std=CL1.2 -cl-no-signed-zeros -cl-denorms-are-zero";
    // OpenCL does not bound the error of mad or of the native functions. NVIDIA does.
    if (device.is_nvidia) flags += " -cl-mad-enable -DANGARA_NATIVE_MATH -DANGARA_NVIDIA";
    for (const std::string& more : {source.flags, environment("ANGARA_KERNEL_FLAGS")}) {
        for (const std::string_view word : split(trimmed(more), ' ')) {
            // Other compilers refuse NVIDIA's options.
            if (!word.empty() && (device.is_nvidia || !word.starts_with("-cl-nv-"))) flags += fmt::format(" {}", word);
        }
    }
    return flags;
}

Digest program_key(const DeviceInfo& device, const ProgramSource& source) {
    return digest(fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}", device.platform, device.platform_version, device.vendor,
                              device.name, device.version, device.driver, build_flags(device, source),
                              digest(source.text).hex()));
}

cl::Program build_program(const Context& context, ProgramCache& cache, const ProgramSource& source) {
    const std::string flags = build_flags(context.info, source);
    const Digest key = program_key(context.info, source);
    context.log.print(LogLevel::detail, "Program {} for {}: key {}, flags {}", source.name, describe(context.info),
                      key.hex(), flags);

    cl::Program program;
    const auto load = [&](std::string_view binary) {
        require_room(context.info, loader_memory);
        program = from_binary(context, binary, flags);
        return program() != nullptr;
    };
    const auto compile = [&] {
        require_room(context.info, compiler_memory);
        const CompilerTurn turn{context.info};
        if (turn.needs_process()) {
            std::string binary = compile_in_reader(context.info, source.text, flags);
            if (!binary.empty() && load(binary)) return binary;
        }
        program = from_source(context, cache, source, flags);
        return binary_of(program);
    };
    cache.get({key, source.name, context.info.name, load, compile});
    return program;
}

} // namespace angara::engine
