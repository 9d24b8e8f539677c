// Formats that only a Python library reads. The package's `_reader` module runs in a process of its own, and hands back
// a line of JSON, the names of the files that it read with a zero byte between them and two after them, and an archive.

#include <algorithm>
#include <array>

#include <nlohmann/json.hpp>

#include "base/child_process.h"
#include "base/printable.h"
#include "base/text.h"
#include "import/archive/archive.h"
#include "import/formats.h"
#include "import/json.h"
#include "import/model_frame.h"

namespace angara::engine {
namespace {

namespace fs = std::filesystem;

/// The working folder leaves the search path first, since it may hold a stranger's files.
constexpr const char* program =
    "import sys; sys.path[:] = filter(None, sys.path); import angara._reader as r; r.main()";

fs::path find_python(const ImportOptions& options, std::string_view extra) {
    fs::path name = options.python.empty() ? fs::path{environment("ANGARA_PYTHON")} : options.python;
    if (name.empty()) name = "python3";
    const std::optional<fs::path> found = name.has_parent_path() ? name : find_program(name.string());
    std::error_code error;
    if (found && fs::is_regular_file(*found, error)) return *found;
    fail(ErrorKind::input, "there is no {}; set ANGARA_PYTHON to a Python that has the package angara[{}]",
         name.string(), extra);
}

std::vector<std::string> arguments_for(const SourceFile& source, std::string_view extra) {
    const ImportOptions& options = source.options();
    std::vector<std::string> arguments{"-c", program, std::string{extra}, fs::absolute(source.path()).string()};
    if (options.frame) arguments.push_back(fmt::format("--frame={}", *options.frame));
    if (!options.confine.empty()) arguments.push_back("--confine=" + fs::absolute(options.confine).string());
    if (options.playback) arguments.push_back(fmt::format("--fps={}", options.playback->fps));
    if (options.playback && options.playback->with_motion) arguments.emplace_back("--with-motion");
    if (options.up) arguments.push_back(fmt::format("--up={}", "xyz"[static_cast<int>(*options.up)]));
    if (options.scale) arguments.push_back(fmt::format("--scale={}", *options.scale));
    constexpr std::array light_units{"automatic", "uniform", "blender"};
    arguments.push_back(fmt::format("--light-units={}", light_units.at(static_cast<std::size_t>(options.light_units))));
    for (const auto& [set, name] : options.variants) arguments.push_back(fmt::format("--variant={}={}", set, name));
    return arguments;
}

[[noreturn]] void refuse_failure(const ChildProcess& reader, const fs::path& python, std::string_view extra) {
    const std::string messages = reader.messages();
    if (messages.find("No module named 'angara") != std::string::npos) {
        fail(ErrorKind::input,
             "reading it needs the Python package; run {} -m pip install 'ANGARA.whl[{}]' with Angara's wheel, or set "
             "ANGARA_PYTHON to a Python that has it",
             python.string(), extra);
    }
    const std::string_view text = trimmed(messages), last_line = text.substr(text.rfind('\n') + 1);
    fail(ErrorKind::input, "its reader {}{}{}", reader.ending(), last_line.empty() ? "" : ": ", last_line);
}

FileFrame read_frame(const Json& frame, std::vector<std::string> warnings) {
    constexpr int most = std::numeric_limits<int>::max();
    FileFrame result{static_cast<int>(frame["number"].integer(-most, most)), frame["fps"].real(),
                     frame["varies_seed"].boolean(), std::move(warnings)};
    if (frame["kind"]) {
        result.kind = static_cast<FileFrame::Kind>(frame["kind"].choice({"blurred", "single", "whole"}));
        result.start = frame["start"].real();
        result.end = frame["end"].real();
    }
    return result;
}

/// An archive that was saved from a scene settles everything. This opens again what the file itself does not state.
void keep_only_stated(ImportedScene& imported, const Json& stated, const SourceFile& source) {
    // For its warnings; the reader has applied the options.
    unstated_frame(source, {.up = stated["up"].boolean(), .unit = stated["unit"].boolean()});
    imported.has_size = stated["size"].boolean();
    if (!stated["exposure"].boolean()) imported.exposure.reset();
    if (!stated["sky"].boolean()) imported.scene.sky.reset();
    imported.tonemap.reset();
    imported.has_default_material = false;
}

/// `extra` names the format, and the optional part of the package that reads it.
ImportedScene read_with_python(SourceFile& source, std::string_view extra) {
    const fs::path python = find_python(source.options(), extra);
    ChildProcess reader{python, arguments_for(source, extra)};
    const bool has_succeeded = reader.finish();
    std::string output = reader.output();
    const std::size_t line_end = output.find('\n');
    if (!has_succeeded || line_end == std::string::npos) refuse_failure(reader, python, extra);

    const nlohmann::json document = parse_json(std::string_view{output}.substr(0, line_end));
    const Json report{document};
    if (report["error"]) fail(ErrorKind::input, "{}", report["error"].text());
    std::vector<std::string> warnings;
    for (const Json& warning : report["warnings"].elements()) source.warn(warnings.emplace_back(warning.text()));
    for (const Json& feature : report["ignored"].elements()) source.ignore(feature.text());
    for (const Json& notice : report["notices"].elements())
        source.options().log.print(LogLevel::notice, "{}", printable_line(notice.text()));
    // For their digests, and so that no output replaces one.
    source.read();
    const std::size_t names_end = std::min(output.find("\0\0", line_end, 2), output.size());
    for (const std::string_view name :
         split(std::string_view{output}.substr(0, names_end).substr(line_end + 1), '\0')) {
        if (!name.empty()) source.read(name);
    }

    output.erase(0, names_end + 2);
    ImportedScene imported = decode_archive(std::move(output), source);
    if (report["frame"]) imported.frame = read_frame(report["frame"], std::move(warnings));
    if (report["stated"]) keep_only_stated(imported, report["stated"], source);
    for (const Json& set : report["variant_sets"].members()) {
        for (const Json& name : set.elements()) imported.variant_sets[set.key()].insert(name.text());
    }
    return imported;
}

} // namespace

ImportedScene read_blend(SourceFile& source) {
    unstated_frame(source, {.up = true, .unit = true});
    return read_with_python(source, "blender");
}

ImportedScene read_usd(SourceFile& source) { return read_with_python(source, "usd"); }

} // namespace angara::engine
