// What an editor needs besides the members of Scene and Material. A call that throws changes nothing.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "angara/image.h"
#include "angara/staging.h"

namespace angara {

/// The names that `Scene::set_tonemap` takes.
std::vector<std::string> list_tonemaps();

/// Turns a scene's staging into objects that can be edited: afterwards it has a view, and any ground is a mesh. It also
/// takes over these settings and options, as the command line combines them. The log gets a warning where no ground can
/// be laid. Throws an input error.
void apply_staging(Scene& scene, const RenderSettings& settings, const SaveOptions& options = {},
                   const LogCallback& log = {});

/// Every file that was read for a scene.
std::vector<std::filesystem::path> source_files(const Scene& scene);

/// `Scene::objects`, but with empty paths: all paths together grow with the square of the tree's depth.
std::vector<ObjectDescription> objects_without_paths(const Scene& scene);
/// One object's path. It reads the name of every object.
std::string path_of(const Scene& scene, ObjectId id);

/// What to call an object in a list: its name, else that of its mesh, lamp or camera, else its kind, such as "group".
std::string label_of(const Scene& scene, ObjectId id);

Sky studio_sky(Studio studio);
/// Which studio a sky's map is, if any.
std::optional<Studio> studio_of(const Sky& sky);

/// An input's value, or what multiplies its texel as it is stored. An input map ignores the factor but keeps it, so
/// that an editor can go back to it. A number fills all three components.
Vec3 input_factor(const Material& material, std::string_view input);
/// Keeps the input's texture or input map, and the material's alpha mode. Throws an input error.
void set_input_factor(Material& material, std::string_view input, const Vec3& factor);

} // namespace angara
