#include "import/scene_file/lamp_files.h"

#include "import/formats.h"
#include "import/ies.h"
#include "import/scene_file/values.h"

namespace angara::engine::scene_file {
namespace {

template <typename Handle, typename Read>
Handle read_once(const Json& name, const SourceFile& source, std::map<std::filesystem::path, Handle>& known,
                 const Read& read) {
    const std::filesystem::path file = locate_file(name, source);
    if (const auto found = known.find(file); found != known.end()) return found->second;
    return known.emplace(file, read(source.nested(file, source.options()))).first->second;
}

} // namespace

void LampFiles::read(const Json& json, Light& light) {
    if (const Json name = json["ies"]) {
        light.ies = read_once(name, source_, profiles_, [](const SourceFile& file) {
            return detail::Access::make<angara::IesProfile>(read_ies(file));
        });
    }
    if (const Json name = json["texture"]) {
        light.texture =
            read_once(name, source_, textures_, [](const SourceFile& file) { return handle_of(read_sky_map(file)); });
    }
}

} // namespace angara::engine::scene_file
