#include "import/import.h"

#include <algorithm>
#include <array>
#include <cstring>

#include <fmt/format.h>

#include "base/text.h"
#include "image/decode.h"
#include "import/formats.h"
#include "import/repair.h"
#include "import/unreadable_scene.h"
#include "import/variant_sets.h"
#include "scene/pose.h"
#include "scene/variants.h"

namespace angara::engine {
namespace {

/// Before the extension is judged, since a missing file or a folder is the likelier mistake.
void check_is_file(const SourceFile& source) {
    const auto admitted = FileAccess{source.options().confine}.admit(source.path());
    if (!admitted && !source.options().confine.empty())
        fail(ErrorKind::input, "it leads outside {}, to which reading is confined", source.options().confine.string());
    std::error_code error;
    if (!std::filesystem::is_regular_file(admitted.value_or(""), error)) {
        fail(ErrorKind::input, "cannot read it: {}", error ? error.message() : "not a regular file");
    }
}

/// For a format that holds a scene and no settings.
template <Scene (*read)(SourceFile&)>
ImportedScene read_and_complete(SourceFile& source) {
    ImportedScene imported{read(source)};
    complete(imported.scene);
    return imported;
}

struct Importer {
    std::string_view extension;
    ImportedScene (*read)(SourceFile&);
    /// Whether messages name it.
    bool is_listed = true;
};

constexpr std::array importers{
    Importer{".glb", read_and_complete<read_gltf>},
    Importer{".gltf", read_and_complete<read_gltf>},
    Importer{".obj", read_and_complete<read_obj>},
    Importer{".fbx", read_and_complete<read_fbx>},
    Importer{".dae", read_and_complete<read_dae>},
    Importer{".ply", read_and_complete<read_ply>},
    Importer{".stl", read_and_complete<read_stl>},
    Importer{".3mf", read_and_complete<read_3mf>},
    Importer{".blend", read_blend},
    Importer{".usd", read_usd},
    Importer{".usda", read_usd},
    Importer{".usdc", read_usd},
    Importer{".usdz", read_usd},
    Importer{".vdb", read_vdb},
    Importer{".nvdb", read_vdb},
    Importer{".angara", read_archive},
    Importer{".json", read_scene_file},
    Importer{".jsonc", read_scene_file, false},
};

/// Null for an unknown extension.
const Importer* find_importer(const std::filesystem::path& path) {
    const auto* found = std::ranges::find(importers, lower_case(path.extension().string()), &Importer::extension);
    return found != importers.end() ? found : nullptr;
}

[[noreturn]] void refuse_format() {
    std::vector<std::string_view> listed;
    for (const Importer& importer : importers) {
        if (importer.is_listed) listed.push_back(importer.extension);
    }
    fail(ErrorKind::input, "unknown format; give a {} or {} file", fmt::join(listed.begin(), listed.end() - 1, ", "),
         listed.back());
}

/// Returns how many there were.
std::size_t blacken_negative_texels(Bitmap& bitmap) {
    if (bitmap.type != SampleType::float32) return 0;
    const std::size_t texel_size = bitmap.channels * sizeof(float);
    std::size_t count = 0;
    for (std::size_t offset = 0; offset < bitmap.samples.size(); offset += texel_size) {
        vec4 texel{0};
        std::memcpy(&texel, &bitmap.samples[offset], texel_size);
        if (max_component(-vec3{texel}) <= 0) continue;
        std::memset(&bitmap.samples[offset], 0, texel_size);
        ++count;
    }
    return count;
}

/// The name of a set of materials may hold "=" too.
void check_variants(ImportedScene& imported, const ImportOptions& options) {
    for (const auto& [set, name] : options.variants) {
        const std::string whole = fmt::format("{}={}", set, name);
        if (std::ranges::count(imported.scene.variants, whole) > 0) {
            apply_variant(imported.scene, whole);
        } else {
            check_variant_set(imported.variant_sets, set);
        }
    }
}

Bitmap read_without_negatives(const SourceFile& source, std::optional<BitmapUse> use) {
    const std::filesystem::path& path = source.path();
    DecodedBitmap decoded = decode_bitmap(source.read(), path.string(), use);
    if (decoded.is_reinterpreted) source.note_correction(1, reinterpreted_reason);
    if (const std::size_t bad = decoded.repaired_texels + blacken_negative_texels(decoded.bitmap); bad > 0) {
        within(path.string(),
               [&] { source.warn(fmt::format("{} texels are negative or not finite, and count as black", bad)); });
    }
    for (const std::shared_ptr<Bitmap>& form : {decoded.as_data, decoded.as_light}) {
        if (form) blacken_negative_texels(*form);
    }
    decoded.bitmap.as_data = decoded.as_data;
    decoded.bitmap.as_light = decoded.as_light;
    return std::move(decoded.bitmap);
}

ImportedScene read_whole(SourceFile& source) {
    check_is_file(source);
    ImportedScene imported = read_model(source);
    check_variants(imported, source.options());
    // It refuses an unknown name.
    if (imported.pose) animation_duration(imported.scene, animation_of(*imported.pose));
    source.report_ignored();
    imported.files = source.files();
    imported.contents = source.contents();
    imported.ignored = source.ignored();
    return imported;
}

} // namespace

std::vector<std::string> scene_extensions() {
    std::vector<std::string> extensions(importers.size());
    std::ranges::transform(importers, extensions.begin(), &Importer::extension);
    return extensions;
}

bool is_scene_file(const std::filesystem::path& path) {
    const Importer* importer = find_importer(path);
    return importer != nullptr && importer->read == read_scene_file;
}

ImportedScene read_model(SourceFile& source) {
    const Importer* importer = find_importer(source.path());
    if (importer == nullptr) refuse_format();
    return importer->read(source);
}

ImportedScene import_scene(const std::filesystem::path& path, const ImportOptions& options) {
    SourceFile source = within(path.string(), [&] { return SourceFile{path, options}; });
    try {
        return within(path.string(), [&] { return read_whole(source); });
    } catch (const Error& error) {
        throw UnreadableScene{error, source.located_files()};
    }
}

std::shared_ptr<const Bitmap> import_sky_map(const std::filesystem::path& path, const ImportOptions& options) {
    return read_sky_map({path, options});
}

std::shared_ptr<const Bitmap> read_sky_map(const SourceFile& source) {
    return std::make_shared<const Bitmap>(read_without_negatives(source, BitmapUse::light));
}

Bitmap read_bitmap_for_any_use(const SourceFile& source) { return read_without_negatives(source, std::nullopt); }

} // namespace angara::engine
