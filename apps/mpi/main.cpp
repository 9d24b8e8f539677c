#include <algorithm>

#include <fmt/ranges.h>

#include "angara/environment.h"
#include "base/environment.h"
#include "base/text.h"
#include "cli/render_job.h"
#include "common/values.h"
#include "device/discovery.h"
#include "mpi/device_share.h"
#include "mpi/mpi_farm.h"

namespace angara::mpi {
namespace {

using namespace engine;

struct MpiCommand {
    cli::RenderCommand render;
    double rank_timeout = 120;
};

/// The same in every process that sees the device. A device that is chosen twice counts as two.
std::vector<std::string> names_of(const std::vector<DeviceInfo>& devices) {
    std::vector<std::string> names;
    for (auto device = devices.begin(); device != devices.end(); ++device) {
        const std::string place = fmt::format("{} of {}{}", device->index, environment("CUDA_VISIBLE_DEVICES"),
                                              environment("ROCR_VISIBLE_DEVICES"));
        names.push_back(fmt::format("{} #{}", device->uuid.empty() ? place : device->uuid,
                                    std::ranges::count(devices.begin(), device, device->index, &DeviceInfo::index)));
    }
    return names;
}

/// This rank's part of the chosen devices, as indices with commas.
std::string own_devices(Post& post, const std::string& choice, const Log& log) {
    const std::vector<DeviceInfo> devices = select_devices(choice, post.rank() == 0 ? log : Log{});
    if (post.rank() != 0 && choice == "auto" && devices.front().type == DeviceType::cpu)
        log.print(LogLevel::notice, "Rank {} finds no GPU, and renders on the CPU", post.rank());
    const auto [texts, place] = post.exchange_on_machine(fmt::format("{}", fmt::join(names_of(devices), "\n")));
    std::vector<std::vector<std::string>> seen;
    for (const std::string& text : texts) {
        const std::vector<std::string_view> names = split(text, '\n');
        seen.emplace_back(names.begin(), names.end());
    }
    std::vector<int> indices;
    for (const std::size_t position : share_of_devices(seen, place)) {
        const DeviceInfo& device = devices[position];
        log.print(LogLevel::stage, "Rank {} uses device {} ({})", post.rank(), device.index, device.name);
        indices.push_back(device.index);
    }
    return fmt::format("{}", fmt::join(indices, ","));
}

void run(MpiCommand& command, cli::Console& console) {
    Post post{console, command.rank_timeout};
    if (const std::string tasks = environment("SLURM_STEP_NUM_TASKS");
        post.size() == 1 && !tasks.empty() && tasks != "1" && environment("OMPI_COMM_WORLD_SIZE").empty()) {
        fail(ErrorKind::input, "the {} tasks of this step do not know of one another; start them with srun --mpi=pmix",
             tasks);
    }
    RendererOptions& renderer = command.render.renderer;
    renderer.devices = own_devices(post, renderer.devices, console.log());
    if (post.rank() != 0) renderer.dump_kernels.clear();
    MpiFarm farm{post, console.log()};
    run_render(command.render, console, &farm);
}

void add_commands(const cli::Command& program) {
    const cli::Command command = program.add("render", "Render a scene to image files, on all ranks");
    MpiCommand& values = command.runs<MpiCommand>(run);
    cli::add_render_options(command, values.render);
    command.group("Ranks").value("--rank-timeout", "SECONDS", "After which a silent rank counts as dead (120)",
                                 [&](cli::Text text) { values.rank_timeout = cli::parse_positive(text); });
    command.footer("The ranks share the samples of one frame, or the frames of several. Examples:\n"
                   "  mpirun -n 4 --bind-to none angara-mpi render room.gltf --spp 8192 -o room.exr\n"
                   "  srun --mpi=pmix -K angara-mpi render walk.glb --frames 0:479 --skip-existing -o 'walk/####.exr'");
}

} // namespace
} // namespace angara::mpi

int main(int argc, char** argv) {
    angara::prepare_environment();
    angara::cli::run_program("angara-mpi", "Angara's render command over many machines", angara::mpi::add_commands,
                             argc, argv);
}
