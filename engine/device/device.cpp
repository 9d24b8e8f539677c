#include "device/device.h"

#include <algorithm>
#include <future>
#include <map>
#include <mutex>

#include "base/error.h"
#include "base/free_memory.h"
#include "base/text.h"
#include "device/drivers.h"
#include "device/program.h"

namespace angara::engine {

Buffer::Buffer() = default;

Buffer::~Buffer() {
    if (state_) *state_->allocated -= state_->size;
}

Buffer::Buffer(Buffer&& other) noexcept = default;

Buffer& Buffer::operator=(Buffer&& other) noexcept {
    Buffer taken{std::move(other)};
    state_.swap(taken.state_);
    return *this;
}

std::size_t Buffer::size() const { return state_ ? state_->size : 0; }

Kernel::Kernel(std::unique_ptr<State> state) : state_(std::move(state)) {}

Kernel::~Kernel() = default;

const std::string& Kernel::name() const { return state_->name; }

std::size_t Kernel::max_group_size() const { return state_->max_group_size; }

void Kernel::set_arguments(std::span<const Buffer* const> buffers) {
    if (buffers.size() != state_->argument_count) {
        fail(ErrorKind::internal, "kernel {} has {} arguments and was given {}", name(), state_->argument_count,
             buffers.size());
    }
    const cl::Buffer none;
    for (cl_uint index = 0; index < buffers.size(); ++index) {
        const Buffer* buffer = buffers[index];
        const cl_int code =
            state_->kernel.setArg(index, buffer != nullptr && buffer->state_ ? buffer->state_->memory : none);
        if (code != CL_SUCCESS) state_->context.check(code, fmt::format("clSetKernelArg({}, {})", name(), index));
    }
}

namespace {

/// Bytes of the host's memory that are left to a driver, which may abort where one of its own allocations fails.
constexpr std::size_t driver_memory = std::size_t{32} << 20;

struct Program {
    cl::Program program;
    std::map<std::string, std::unique_ptr<Kernel>, std::less<>> kernels;
};

std::unique_ptr<Kernel> create_kernel(const Context& context, const cl::Program& program, const Digest& key,
                                      const std::string& name) {
    cl_int code = CL_SUCCESS;
    const cl::Kernel kernel{program, name.c_str(), &code};
    context.check(code, fmt::format("clCreateKernel({})", name));
    const std::size_t argument_count = kernel.getInfo<CL_KERNEL_NUM_ARGS>(&code);
    context.check(code, "clGetKernelInfo");
    std::size_t max_group_size = kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(context.device, &code);
    context.check(code, "clGetKernelWorkGroupInfo");
    // The kernel's limit need not heed the device's own.
    max_group_size = std::min(max_group_size, context.device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(&code));
    context.check(code, "clGetDeviceInfo");
    const std::vector<std::size_t> sides = context.device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
    if (!sides.empty()) max_group_size = std::min(max_group_size, sides.front());
    return std::make_unique<Kernel>(
        std::make_unique<Kernel::State>(Kernel::State{context, kernel, key, name, argument_count, max_group_size}));
}

/// Workers on one device share its context: a GPU runs one context at a time, and switching costs it a tenth.
std::shared_ptr<const cl::Context> context_of(const DeviceInfo& device) {
    struct Entry {
        std::mutex mutex;
        std::weak_ptr<const cl::Context> context;
    };
    static std::mutex mutex;
    // Never destroyed, since a worker may still be starting at exit.
    static auto* const entries = new std::map<void*, Entry>;
    std::unique_lock lock{mutex};
    Entry& entry = (*entries)[device.handle];
    lock.unlock();

    const std::lock_guard creating{entry.mutex};
    auto context = entry.context.lock();
    if (!context) entry.context = context = std::make_shared<const cl::Context>(create_context(device));
    return context;
}

} // namespace

struct Device::State {
    State(const DeviceInfo& info, ProgramCache& program_cache, Log log, bool profile)
        : shared_context(context_of(info)), context{info, std::move(log),
                                                    cl::Device{static_cast<cl_device_id>(info.handle), true},
                                                    *shared_context},
          cache(program_cache), queue(create_queue(context, profile)) {}

    const std::shared_ptr<const cl::Context> shared_context;
    const Context context;
    ProgramCache& cache;
    std::shared_ptr<std::atomic<std::uint64_t>> allocated = std::make_shared<std::atomic<std::uint64_t>>(0);
    std::map<Digest, Program> programs;
    /// Last, so that its work has ended before the programs go.
    std::unique_ptr<Queue> queue;
};

Device::Device(const DeviceInfo& info, ProgramCache& cache, Log log, bool profile)
    : state_(std::make_unique<State>(info, cache, std::move(log), profile)) {}

Device::~Device() = default;

const DeviceInfo& Device::info() const { return state_->context.info; }

Buffer Device::allocate(std::size_t bytes, std::string_view purpose) {
    if (bytes > info().largest_buffer) {
        fail(ErrorKind::device, "{} needs {} in one buffer, and {} allows {}", purpose, format_bytes(bytes),
             describe(info()), format_bytes(info().largest_buffer));
    }
    // Drivers allocate on first use, and their error would not say what was too large.
    if (allocated_bytes() + bytes > info().memory) {
        fail(ErrorKind::device, "{} needs {} beside the {} in use, and {} has {}", purpose, format_bytes(bytes),
             format_bytes(allocated_bytes()), describe(info()), format_bytes(info().memory));
    }
    constexpr std::size_t least_bytes = 16; // OpenCL has no empty buffers.
    cl_int code = CL_SUCCESS;
    // Without this flag PoCL allocates at the first use, and aborts if it cannot.
    const cl_mem_flags flags = CL_MEM_READ_WRITE | (info().type == DeviceType::cpu ? CL_MEM_ALLOC_HOST_PTR : 0);
    const cl::Buffer memory{state_->context.context, flags, std::max(bytes, least_bytes), nullptr, &code};
    state_->context.check(code, fmt::format("clCreateBuffer of {} for {}", format_bytes(bytes), purpose));
    require_free_memory(driver_memory, purpose);

    Buffer buffer;
    buffer.state_ = std::make_unique<Buffer::State>(Buffer::State{memory, bytes, state_->allocated});
    *state_->allocated += bytes;
    return buffer;
}

std::uint64_t Device::allocated_bytes() const { return *state_->allocated; }

void Device::build(std::span<const ProgramSource> sources) {
    // A thread holds the lock of one key at most, so workers that want the same programs cannot deadlock.
    std::map<Digest, std::future<cl::Program>> builds;
    // Oclgrind's compiler is not thread-safe.
    const bool is_serial = info().platform == "Oclgrind" || is_memory_tight();
    const auto policy = is_serial ? std::launch::deferred : std::launch::async;
    for (const ProgramSource& source : sources) {
        const Digest key = program_key(info(), source);
        if (state_->programs.contains(key) || builds.contains(key)) continue;
        builds[key] =
            std::async(policy, [this, &source] { return build_program(state_->context, state_->cache, source); });
    }
    for (auto& [key, build] : builds) state_->programs.emplace(key, Program{build.get(), {}});
}

Kernel& Device::kernel(const ProgramSource& source, std::string_view name) {
    const Digest key = program_key(info(), source);
    if (!state_->programs.contains(key)) build({&source, 1});
    Program& program = state_->programs.at(key);
    auto found = program.kernels.find(name);
    if (found == program.kernels.end()) {
        found = program.kernels.emplace(name, create_kernel(state_->context, program.program, key, std::string{name}))
                    .first;
    }
    return *found->second;
}

Queue& Device::queue() { return *state_->queue; }

} // namespace angara::engine
