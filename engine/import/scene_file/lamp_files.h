#pragma once

#include <map>

#include "import/json.h"
#include "import/source_file.h"

namespace angara::engine::scene_file {

/// The IES profiles and textures of a file's lamps, each read once however many lamps name it.
class LampFiles {
public:
    explicit LampFiles(SourceFile source) : source_(std::move(source)) {}

    /// Applies the keys "ies" and "texture".
    void read(const Json& json, Light& light);

private:
    SourceFile source_;
    std::map<std::filesystem::path, angara::IesProfile> profiles_;
    std::map<std::filesystem::path, angara::Bitmap> textures_;
};

} // namespace angara::engine::scene_file
