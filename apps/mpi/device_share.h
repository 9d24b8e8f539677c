#pragma once

#include <span>
#include <string>
#include <vector>

#include "angara/renderer.h"

namespace angara::mpi {

/// A name for each device that is the same in every process of the machine, whichever devices a launcher shows it. A
/// device that is chosen twice counts as two.
std::vector<std::string> device_names(std::span<const DeviceDescription> devices);

/// Divides a machine's devices between its ranks. `seen` names the devices that each rank may use; a launcher may show
/// each rank all of them, or only some. Returns the positions in `seen[rank]` that are that rank's. Every device goes
/// to one rank, unless a rank would otherwise have none.
std::vector<std::size_t> share_of_devices(std::span<const std::vector<std::string>> seen, std::size_t rank);

} // namespace angara::mpi
