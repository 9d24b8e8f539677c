#pragma once

#include <filesystem>

#include "angara/load_options.h"

namespace angara {

/// Puts a model or a scene file, with all the files that it needs, into an archive, whose name ends in ".angara".
/// Unlike `Scene::save` it leaves open what the source does: the studio, the size and the look are chosen when the
/// archive is loaded. Throws an input or an output error; `target` is then as it was.
void pack(const std::filesystem::path& source, const std::filesystem::path& target, const LoadOptions& options = {});

class Scene;

/// Writes the archive that `Scene::save` does, but several times as fast: it is neither compressed nor loaded on trial.
/// For handing a scene to another process.
void pack_quickly(const Scene& scene, const std::filesystem::path& target);

} // namespace angara
