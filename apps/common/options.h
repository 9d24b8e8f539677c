// The options that several commands share. What they set must live as long as the parser.
#pragma once

#include "angara/job.h"
#include "angara/session.h"
#include "angara/staging.h"
#include "common/parser.h"
#include "common/settings_options.h"

namespace angara::cli {

/// What a user says beside a scene's file. Whatever is set wins over the file.
struct SceneOptions {
    LoadOptions load;
    Staging staging;
    SettingOverrides settings;

    SceneAndSettings read(const std::filesystem::path& file) const;
    /// Reads the file when a job gets to it. These options must outlive the job.
    SceneSource source(const std::filesystem::path& file) const;
};

/// Starts a session that lives until `Console::exit`. Destroying it would wait for its devices' compilers.
Session& start_session(RendererOptions options, Console& console);

/// Show the progress on the console, and let a signal wait for files and checkpoints.
JobCallbacks console_callbacks(Console& console);

/// Returns -o, for the command to require.
Option add_output_options(const Group& group, std::vector<std::filesystem::path>& outputs, SaveOptions& set);
/// Those of the output options that do not name a file.
void add_look_options(const Group& group, SaveOptions& set);
void add_compositing_options(const Group& group, SceneOptions& set);
void add_camera_options(const Group& group, SceneOptions& set);
void add_scene_options(const Group& group, SceneOptions& set);
void add_cache_directory(const Group& group, RendererOptions& renderer);
void add_system_cache(const Group& group, RendererOptions& renderer);
void add_device_options(const Group& group, RendererOptions& renderer);
/// How files are read; `add_scene_options` includes them.
void add_import_options(const Group& group, LoadOptions& import);

} // namespace angara::cli
