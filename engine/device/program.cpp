#include "device/program.h"

#include "base/environment.h"
#include "base/error.h"
#include "base/text.h"

namespace angara::engine {
namespace {

/// Null where the driver rejects the binary.
cl::Program from_binary(const Context& context, std::string_view binary, const std::string& flags) {
    cl_int code = CL_SUCCESS;
    cl::Program program{context.context, {context.device}, {{binary.begin(), binary.end()}}, nullptr, &code};
    if (code != CL_SUCCESS || program.build(context.device, flags.c_str()) != CL_SUCCESS) return {};
    return program;
}

cl::Program from_source(const Context& context, ProgramCache& cache, const ProgramSource& source,
                        const std::string& flags) {
    cl_int code = CL_SUCCESS;
    cl::Program program{context.context, source.text, false, &code};
    context.check(code, "clCreateProgramWithSource");
    code = program.build(context.device, flags.c_str());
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

std::string binary_of(const cl::Program& program) {
    cl_int code = CL_SUCCESS;
    const cl::Program::Binaries binaries = program.getInfo<CL_PROGRAM_BINARIES>(&code);
    if (code != CL_SUCCESS || binaries.size() != 1) return {};
    return {binaries[0].begin(), binaries[0].end()};
}

} // namespace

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
        program = from_binary(context, binary, flags);
        return program() != nullptr;
    };
    const auto compile = [&] {
        program = from_source(context, cache, source, flags);
        return binary_of(program);
    };
    cache.get({key, source.name, context.info.name, load, compile});
    return program;
}

} // namespace angara::engine
