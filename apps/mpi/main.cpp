#include <fmt/ranges.h>

#include "angara/devices.h"
#include "angara/environment.h"
#include "cli/render_command.h"
#include "common/values.h"
#include "mpi/communicator.h"
#include "mpi/device_share.h"

namespace angara::mpi {
namespace {

struct MpiCommand {
    cli::RenderCommand render;
    double rank_timeout = 120;
};

/// This rank's part of the chosen devices, as indices with commas.
std::string own_devices(Communicator& ranks, const std::string& choice, cli::Console& console) {
    RendererOptions chosen{.devices = choice};
    if (ranks.rank() == 0) console.attach(chosen);
    const std::vector<DeviceDescription> devices = chosen_devices(chosen);
    if (ranks.rank() != 0 && choice == "auto" && devices.front().is_cpu)
        console.report(LogLevel::notice, fmt::format("Rank {} finds no GPU, and renders on the CPU", ranks.rank()));
    const auto [texts, place] = ranks.exchange_on_machine(fmt::format("{}", fmt::join(device_names(devices), "\n")));
    std::vector<std::vector<std::string>> seen;
    for (const std::string& text : texts) {
        const std::vector<std::string_view> names = split(text, '\n');
        seen.emplace_back(names.begin(), names.end());
    }
    std::vector<int> indices;
    for (const std::size_t position : share_of_devices(seen, place)) {
        const DeviceDescription& device = devices[position];
        console.report(LogLevel::stage,
                       fmt::format("Rank {} uses device {} ({})", ranks.rank(), device.index, device.name));
        indices.push_back(device.index);
    }
    return fmt::format("{}", fmt::join(indices, ","));
}

void run(MpiCommand& command, cli::Console& console) {
    Communicator ranks{console, command.rank_timeout};
    if (const std::string tasks = environment("SLURM_STEP_NUM_TASKS");
        ranks.size() == 1 && !tasks.empty() && tasks != "1" && environment("OMPI_COMM_WORLD_SIZE").empty()) {
        cli::refuse("the {} tasks of this step do not know of one another; start them with srun --mpi=pmix", tasks);
    }
    RendererOptions& renderer = command.render.renderer;
    renderer.devices = own_devices(ranks, renderer.devices, console);
    if (ranks.rank() != 0) renderer.dump_kernels.clear();
    command.render.batch.farm = &ranks;
    run_render(command.render, console);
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
