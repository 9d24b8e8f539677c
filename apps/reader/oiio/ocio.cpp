#include "reader/oiio/ocio.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <future>
#include <sstream>
#include <stdexcept>
#include <thread>

#include <OpenColorIO/OpenColorIO.h>

namespace angara::engine {
namespace {

namespace ocio = OCIO_NAMESPACE;
using Names = std::vector<std::string>;

[[noreturn]] void refuse(const std::string& reason) { throw std::runtime_error(reason); }

[[noreturn]] void refuse_as_too_new(const std::string& what) {
    const std::string own = std::to_string(OCIO_VERSION_MAJOR) + "." + std::to_string(OCIO_VERSION_MINOR);
    refuse("it is too new: " + what + ", and Angara's module has OpenColorIO " + own + "; use a config made for " +
           own + " or earlier, or write an EXR file and apply the view in another program");
}

/// Says so if the file asks for a later library, whose own message would speak of anything that it does not know.
void check_version(const std::string& path) {
    std::ifstream file{path};
    for (std::string line; std::getline(file, line);) {
        std::istringstream words{line};
        std::string key, version;
        if (!(words >> key >> version) || key != "ocio_profile_version:") continue;
        std::istringstream numbers{version};
        std::pair<int, int> stated{0, 0};
        char point = 0;
        numbers >> stated.first >> point >> stated.second;
        if (stated > std::pair{OCIO_VERSION_MAJOR, OCIO_VERSION_MINOR}) refuse_as_too_new("its version is " + version);
        return;
    }
}

ocio::ConstConfigRcPtr load_config(const std::string& path) {
    const bool is_built_in = path.starts_with("ocio://");
    if (OCIO_VERSION_HEX < 0x02020000 && (is_built_in || path.ends_with(".ocioz")))
        refuse_as_too_new("built-in and archived configs came with version 2.2");
    if (std::error_code error; !is_built_in && !std::filesystem::is_regular_file(path, error))
        refuse(error ? "cannot read it: " + error.message() : "it is not a file; name the file, such as config.ocio");
    check_version(path);
    return ocio::Config::CreateFromFile(path.c_str());
}

template <typename NameAt>
Names names_of(int count, const NameAt& name_at) {
    Names names;
    for (int i = 0; i < count; ++i) names.emplace_back(name_at(i));
    return names;
}

/// The one of `names` that is `wanted`, in any letter case as OpenColorIO has it. `kind` is such as "display".
std::string choose(const Names& names, const std::string& wanted, const std::string& kind, const std::string& owner) {
    const auto is_alike = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
    std::string list;
    for (const std::string& name : names) {
        if (std::ranges::equal(name, wanted, is_alike)) return name;
        list += (list.empty() ? "\"" : ", \"") + name + "\"";
    }
    if (names.empty()) refuse(owner + " has no " + kind + "s");
    refuse(owner + " has no " + kind + " \"" + wanted + "\"; its " + kind + "s are " + list);
}

/// Displays and views that the config keeps out of menus count too.
OcioView resolved(const ocio::Config& config, OcioView view) {
    if (view.display.empty()) view.display = config.getDefaultDisplay();
    view.display = choose(names_of(config.getNumDisplaysAll(), [&](int i) { return config.getDisplayAll(i); }),
                          view.display, "display", "it");
    const char* display = view.display.c_str();
    Names views;
    for (const ocio::ViewType type : {ocio::VIEW_DISPLAY_DEFINED, ocio::VIEW_SHARED}) {
        for (int i = 0; i < config.getNumViews(type, display); ++i)
            views.emplace_back(config.getView(type, display, i));
    }
    if (view.view.empty()) view.view = config.getDefaultView(display);
    if (view.view.empty() && !views.empty()) view.view = views.front();
    view.view = choose(views, view.view, "view", "its display \"" + view.display + "\"");
    if (!view.look.empty()) {
        view.look = choose(names_of(config.getNumLooks(), [&](int i) { return config.getLookNameByIndex(i); }),
                           view.look, "look", "it");
    }
    return view;
}

/// A space through which a picture can enter a config, and how many of `steps_from_rec709` lead there.
struct Entrance {
    const char* name;
    int steps;
};

/// OpenColorIO 2.1 cannot find a space by its primaries, so these are the names that the configs of ACES, Blender, Maya
/// and Nuke use. The role scene_linear is no help, since it may be any linear space.
constexpr std::array<Entrance, 16> entrances{{
    {"lin_rec709_scene", 0},
    {"lin_rec709", 0},
    {"lin_rec709_srgb", 0},
    {"lin_srgb", 0},
    {"Linear Rec.709 (sRGB)", 0},
    {"Linear Rec.709", 0},
    {"Linear BT.709", 0},
    {"Utility - Linear - sRGB", 0},
    {"Utility - Linear - Rec.709", 0},
    {"scene-linear Rec.709-sRGB", 0},
    {"aces_interchange", 2},
    {"ACES2065-1", 2},
    {"ACES - ACES2065-1", 2},
    {"ACEScg", 1},
    {"ACES - ACEScg", 1},
    {"linear", 0},
}};

/// To ACEScg, and from there to ACES2065-1.
constexpr std::array steps_from_rec709{
    std::pair{"UTILITY - ACES-AP1_to_LINEAR-REC709_BFD", ocio::TRANSFORM_DIR_INVERSE},
    std::pair{"ACEScg_to_ACES2065-1", ocio::TRANSFORM_DIR_FORWARD}};

const Entrance& find_entrance(const ocio::Config& config) {
    for (const Entrance& entrance : entrances) {
        const ocio::ConstColorSpaceRcPtr space = config.getColorSpace(entrance.name);
        if (space && !space->isData()) return entrance;
    }
    refuse("it has no colour space that is known to be linear Rec. 709, which Angara renders in; give that space the "
           "alias or role lin_rec709, or give ACES2065-1 the role aces_interchange");
}

ocio::ConstProcessorRcPtr make_processor(const OcioView& wanted) {
    const ocio::ConstConfigRcPtr config = load_config(wanted.config);
    const OcioView view = resolved(*config, wanted);
    const Entrance& entrance = find_entrance(*config);

    const auto transform = ocio::DisplayViewTransform::Create();
    transform->setSrc(config->getColorSpace(entrance.name)->getName());
    transform->setDisplay(view.display.c_str());
    transform->setView(view.view.c_str());
    const auto pipeline = ocio::LegacyViewingPipeline::Create();
    pipeline->setDisplayViewTransform(transform);
    pipeline->setLooksOverrideEnabled(!view.look.empty());
    pipeline->setLooksOverride(view.look.c_str());
    const auto all = pipeline->getProcessor(config, config->getCurrentContext())->createGroupTransform();

    for (int i = entrance.steps - 1; i >= 0; --i) {
        const auto step = ocio::BuiltinTransform::Create();
        step->setStyle(steps_from_rec709.at(i).first);
        step->setDirection(steps_from_rec709.at(i).second);
        all->prependTransform(step);
    }
    return ocio::Config::CreateRaw()->getProcessor(all);
}

ocio::ConstCPUProcessorRcPtr load(const OcioView& view) {
    try {
        return make_processor(view)->getDefaultCPUProcessor();
    } catch (const std::runtime_error& error) {
        refuse("the OpenColorIO config " + view.config + ": " + error.what());
    }
}

std::string check(const OcioView& view) {
    // The tables may have changed since this process last read them.
    ocio::ClearAllCaches();
    return load(view)->getCacheID();
}

std::vector<vec3> apply(const OcioView& view, std::string_view bytes) {
    const ocio::ConstCPUProcessorRcPtr processor = load(view);
    std::vector<vec3> colors(bytes.size() / sizeof(vec3));
    bytes.copy(reinterpret_cast<char*>(colors.data()), colors.size() * sizeof(vec3));

    // OpenColorIO copies a row at a time, so short ones stay in the cache.
    constexpr std::size_t row = 4096;
    const std::size_t threads = std::clamp(std::thread::hardware_concurrency(), 1U, 16U);
    const auto apply_to_rows = [&](std::size_t first_row) {
        for (std::size_t first = first_row * row; first < colors.size(); first += threads * row) {
            ocio::PackedImageDesc part{&colors[first], static_cast<long>(std::min(row, colors.size() - first)), 1, 3};
            processor->apply(part);
        }
    };
    std::vector<std::future<void>> tasks;
    for (std::size_t i = 0; i < threads && i * row < colors.size(); ++i)
        tasks.push_back(std::async(std::launch::async, apply_to_rows, i));
    for (std::future<void>& task : tasks) task.get();
    return colors;
}

} // namespace

extern "C" const OcioModule angara_ocio_module_1{check, apply};

} // namespace angara::engine
