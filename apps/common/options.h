// The options that several commands share. What they set must live as long as the parser.
#pragma once

#include "angara/job.h"
#include "angara/sequence.h"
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
    /// Takes away a ground that the file asks for.
    bool drops_ground = false;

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
/// --color-space and --bit-depth, which are among those.
void add_color_options(const Group& group, SaveOptions& set);
/// --ocio, --display, --view and --look. The viewer cannot show them.
void add_ocio_options(const Group& group, SaveOptions& set);
/// Whether one of those is set.
bool uses_ocio(const SaveOptions& look);
/// Warns of each option that is for a format which none of the outputs has.
void warn_of_unused_options(const SaveOptions& look, const std::vector<std::filesystem::path>& outputs,
                            const LogCallback& log);

struct TurntableOptions {
    Option turntable, turn;
};
/// --frames, --turntable, --variant and the like. Returns two of them, for a command in which one needs the other.
TurntableOptions add_sequence_options(const Group& group, SequenceOptions& set, LoadOptions& import,
                                      bool& skip_existing);
void add_compositing_options(const Group& group, SceneOptions& set);
void add_camera_options(const Group& group, SceneOptions& set);
void add_scene_options(const Group& group, SceneOptions& set);
void add_cache_directory(const Group& group, RendererOptions& renderer);
void add_system_cache(const Group& group, RendererOptions& renderer);
void add_device_options(const Group& group, RendererOptions& renderer);
/// How files are read; `add_scene_options` includes them.
void add_import_options(const Group& group, LoadOptions& import);
/// --variant SET=NAME, for a command that has no --variant NAME.
void add_variant_option(const Group& group, LoadOptions& import);
/// Takes a value of --variant, and returns false unless it has the form SET=NAME.
bool select_variant(Text text, LoadOptions& import);
/// glTF and archives have no variant sets, so for them SET=NAME is the name of a set of materials.
void settle_variant(const std::vector<std::filesystem::path>& files, LoadOptions& import,
                    std::optional<std::string>& materials);

} // namespace angara::cli
