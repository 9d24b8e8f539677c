// The options that several commands share. What they set must live as long as the parser.
#pragma once

#include "common/parser.h"
#include "common/settings_options.h"
#include "render/renderer.h"
#include "session/shot.h"

namespace angara::cli {

/// Returns -o, for the command to require.
Option add_output_options(const Group& group, std::vector<std::filesystem::path>& outputs, engine::Overrides& set);
/// Those of the output options that do not name a file.
void add_look_options(const Group& group, engine::Overrides& set);
void add_compositing_options(const Group& group, engine::Overrides& set);
void add_camera_options(const Group& group, engine::Overrides& set);
void add_scene_options(const Group& group, engine::SkyOverrides& sky, engine::ImportOptions& import);
void add_cache_directory(const Group& group, engine::CacheOptions& cache);
void add_system_cache(const Group& group, engine::CacheOptions& cache);
void add_device_options(const Group& group, engine::RendererOptions& renderer);
/// How files are read; `add_scene_options` includes them.
void add_import_options(const Group& group, engine::ImportOptions& import);

} // namespace angara::cli
