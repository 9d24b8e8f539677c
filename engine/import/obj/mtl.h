#pragma once

#include <map>
#include <optional>
#include <string>

#include "import/bitmap_loader.h"

namespace angara::engine::obj {

/// One `newmtl` as it is written.
struct Definition {
    struct Value {
        std::string text;
        std::size_t line = 0;
    };

    std::string name;
    std::filesystem::path file;
    /// The start of the file, where exporters name themselves.
    std::string exporter;
    /// By key, in lower case and in its usual spelling.
    std::map<std::string, Value, std::less<>> values;
};

/// The materials of a model's MTL files. Each is made on demand, so that only the textures of used ones are decoded.
class Library {
public:
    Library(SourceFile& source, BitmapLoader& bitmaps) : source_(source), bitmaps_(bitmaps) {}

    /// The first definition of a name stays.
    void read(const std::filesystem::path& path);

    /// The material of this name, or else of this name in another letter case.
    std::optional<Material> make(const std::string& name) const;

private:
    SourceFile& source_;
    BitmapLoader& bitmaps_;
    std::map<std::string, Definition> definitions_;
    std::map<std::string, const Definition*> by_lower_case_;
};

} // namespace angara::engine::obj
