#include "session/corrections.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "base/text.h"
#include "controller/contacts.h"
#include "controller/tangents.h"
#include "film/aovs.h"
#include "film/range.h"
#include "import/source_file.h"
#include "scene/rig.h"
#include "scene/texture_lookup.h"
#include "scene/texture_uses.h"
#include "scene/vertex_motion.h"

namespace angara::engine {
namespace {

/// No ray can meet such a light by chance, so it shines only where it is sampled.
bool lacks_size(const Light& light) {
    if (light.type == LightType::sun) return to_radians(light.angle) == 0;
    return (light.type == LightType::point || light.type == LightType::spot) && radius_of(light) == 0;
}

bool has_light_without_size(const Scene& scene) {
    return std::ranges::any_of(scene.nodes, [&](const Node& node) {
        if (!node.light) return false;
        const Light& light = scene.lights[*node.light];
        return lacks_size(light) && max_component(emission_of(light)) > 0;
    });
}

bool measures_shadows(const PictureFacts& picture) {
    return picture.compiled.has_catcher || AovPlan{picture.compiled, picture.settings}.wants(gpu::AOV_visibility);
}

/// Glass used to take bounces from light that now crosses it without. With these many, the last few carry little.
bool runs_out_of_bounces_in_glass(const PictureFacts& picture) {
    const gpu::GlassLayout& glass = picture.compiled.layout.glass;
    return glass.count > 0 && picture.settings.max_bounces < (glass.solids > 0 ? 8 : 4);
}

bool has_polished_classic_glass(const PictureFacts& picture) {
    return std::ranges::any_of(picture.scene.materials, [](const Material& material) {
        return material.interior && material.source(Input::roughness).was_frosted;
    });
}

/// Such a graph used to be baked to a texture.
bool has_graph_on_opacity_or_emission(const PictureFacts& picture) {
    return picture.compiled.graphs.on_opacity || picture.compiled.graphs.on_emission;
}

bool has_dispersion(const PictureFacts& picture) {
    return std::ranges::any_of(picture.scene.materials,
                               [](const Material& material) { return material.inputs.contains(Input::dispersion); });
}

/// A bitmap used to be decoded before filtering if it had a side of 16 texels or fewer, and otherwise afterwards.
bool filters_srgb_otherwise(const PictureFacts& picture) {
    bool differs = false;
    for_each_texture(picture.scene, [&](const Texture& texture) {
        const Bitmap& bitmap = *texture.bitmap;
        const bool blends = texture.filter == TextureFilter::linear && std::max(bitmap.width, bitmap.height) > 1;
        differs |=
            blends && is_srgb(texture, bitmap) && texture.decode_first != (std::min(bitmap.width, bitmap.height) <= 16);
    });
    return differs;
}

bool plays_visibility_or_uvs(const PictureFacts& picture) {
    const auto is_meant = [](const AnimationChannel& channel) { return channel.what >= Animated::visibility; };
    return picture.plays && picture.scene.rig &&
           std::ranges::any_of(picture.scene.rig->animations, [&](const Animation& animation) {
               return std::ranges::any_of(animation.channels, is_meant);
           });
}

/// Their animations used to be left out.
bool plays_fbx_or_dae(const PictureFacts& picture) {
    return picture.plays && picture.scene.rig && std::ranges::any_of(picture.contents, [](const std::string& line) {
               // A file's name is followed by its digest.
               const std::string name = lower_case(line.substr(0, line.rfind('/')));
               return name.ends_with(".fbx") || name.ends_with(".dae");
           });
}

bool has_skin_in_another_space(const PictureFacts& picture) {
    return std::ranges::any_of(picture.scene.nodes, [](const Node& node) { return node.skin_space != SkinSpace{}; });
}

struct Row {
    int revision;
    std::string_view reason;
    bool (*touches)(const PictureFacts&);
};

/// A change that alters what a picture converges to adds a row, with the next revision if the last has been released.
/// One that alters only the noise adds none.
constexpr std::array rows{
    Row{1, "the scene now gets another sky", [](const PictureFacts& picture) { return picture.relit; }},
    Row{1, "a sun or lamp without a size now shines through clear glass",
        [](const PictureFacts& picture) {
            return picture.compiled.has_clear_glass && has_light_without_size(picture.scene);
        }},
    Row{1, "clear glass now casts a lighter shadow on a shadow catcher and in the visibility pass",
        [](const PictureFacts& picture) { return picture.compiled.has_clear_glass && measures_shadows(picture); }},
    Row{1, "light now crosses clear glass whatever --max-bounces is", runs_out_of_bounces_in_glass},
    Row{1, "glass with a high Ns is now clear", has_polished_classic_glass},
    // That light used to arrive in rare, bright samples.
    Row{1, "--clamp now leaves more of the light behind clear glass",
        [](const PictureFacts& picture) { return picture.compiled.has_clear_glass && picture.settings.clamp; }},
    Row{1, "clear glass now shows the background",
        [](const PictureFacts& picture) { return picture.compiled.has_clear_glass && picture.has_background; }},
    Row{1, "a small, very bright part of a light is no longer clipped",
        [](const PictureFacts& picture) { return has_outlying_peak(picture.compiled); }},
    Row{1, "a shadow now fades into the background in another way",
        [](const PictureFacts& picture) { return picture.compiled.has_catcher && picture.has_background; }},
    Row{1, "faces that coincide, and solids of several materials, now render as they were meant",
        [](const PictureFacts& picture) { return has_contacts(picture.scene); }},
    Row{1, "a graph on an opacity or an emission is now sharp", has_graph_on_opacity_or_emission},
    Row{1, "a texture's size no longer decides whether sRGB is decoded before filtering", filters_srgb_otherwise},
    Row{1, "motion blur now follows skins and morph targets",
        [](const PictureFacts& picture) { return has_vertex_keys(picture.scene); }},
    Row{1, "glass now has the dispersion that its file asks for", has_dispersion},
    Row{1, "the tangents that a mesh lacks now follow MikkTSpace",
        [](const PictureFacts& picture) { return has_generated_tangents(picture.scene); }},
    Row{1, "animations now switch objects and move textures", plays_visibility_or_uvs},
    Row{1, "a skinned mesh no longer depends on its node's transform", has_skin_in_another_space},
    Row{1, "the animations of FBX and DAE files now play", plays_fbx_or_dae},
};

} // namespace

int current_revision() { return rows.back().revision; }

PictureRevision revision_of(const PictureFacts& picture) {
    PictureRevision revision{current_revision()};
    for (const Row& row : rows) {
        if (row.touches(picture)) revision.corrections.push_back({row.revision, std::string{row.reason}});
    }
    for (const std::string& note : picture.contents) {
        if (!note.starts_with(correction_mark)) continue;
        const std::string text = note.substr(correction_mark.size());
        revision.corrections.push_back({std::stoi(text), text.substr(text.find(' ') + 1)});
    }
    return revision;
}

} // namespace angara::engine
