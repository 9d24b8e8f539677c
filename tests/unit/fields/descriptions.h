// What the manual says of each material input, node and AOV. Their tables are shared with the kernels and hold no help,
// so it is here. The generator fails where a row has no entry, or an entry no row.
#pragma once

#include <map>
#include <string_view>

namespace angara::engine {

/// Markdown, by the row's name. Links start from docs/reference.
using Descriptions = std::map<std::string_view, std::string_view>;

inline Descriptions input_descriptions() {
    return {
        {"base_color", "0 to 1. Diffuse albedo, a metal's reflectance head-on, and the tint of transmitted light."},
        {"specular_color", "From 0. Scales the dielectric's reflectance head-on, up to 1."},
        {"emission", "From 0. Radiance."},
        {"normal", "In tangent space."},
        {"metallic", "0 to 1. From dielectric to metal."},
        {"roughness", "0 to 1. GGX's alpha is its square. Below 0.0224 the surface is a perfect mirror."},
        {"specular", "0 to 1. Scales the dielectric's reflection. With 0, a plain dielectric is exactly Lambertian."},
        {"ior", "From 0. The index of refraction; 0 makes `specular_color` the reflectance head-on."},
        {"transmission", "0 to 1. The share of the dielectric that is transparent instead of diffuse."},
        {"opacity", "0 to 1. Coverage, for the alpha modes `mask` and `blend`."},
        {"clearcoat", "0 to 1. A varnish."},
        {"clearcoat_roughness", "0 to 1."},
        {"clearcoat_normal", "In tangent space, independent of `normal`."},
        {"clearcoat_ior", "From 1."},
        {"clearcoat_tint", "0 to 1. What the varnish transmits head-on, in and out together. As in Cycles, its power "
                           "is 1 / cos of the refracted view."},
        {"sheen_color", "0 to 1. The glow of cloth at grazing angles."},
        {"sheen_roughness", "0.07 to 1."},
        {"anisotropy", "0 to 1. Along the direction, alpha becomes mix(alpha, 1, anisotropy²)."},
        {"anisotropy_direction", "In tangent space."},
        {"anisotropy_rotation", "Radians, counter-clockwise from the direction."},
        {"iridescence", "0 to 1. A thin film on the metal and the dielectric."},
        {"iridescence_ior", "From 1."},
        {"iridescence_thickness", "From 0, in nanometres."},
        {"diffuse_transmission", "0 to 1. The share of the diffuse light that leaves on the far side."},
        {"diffuse_transmission_color", "0 to 1. Its colour, in place of `base_color`."},
        {"subsurface", "0 to 1. The share of the diffuse light that walks beneath the surface."},
        {"dispersion", "0 to 1000. Of a solid: 20 over the Abbe number. About 0.33 for crown glass, 0.36 for water and "
                       "diamond, and 0.67 for polycarbonate."},
        {"diffuse_roughness", "0 to 1. From Lambert to the flat look of clay, as in Cycles 5.3. Cycles 5.0 is up to "
                              "10% darker in mid-tones."},
        {"weight", "0 to 1000. Multiplies all light that the surface scatters, but not its emission."},
        {"hair", "0 to 1. The share of the light that scatters as in [hair](materials.md#hair)."},
        {"hair_color", "0 to 1. The colour of a mass of strands, times vertex colours. With melanin, Blender's Tint."},
        {"hair_melanin", "0 to 1. From white through blond (0.25) and brown (0.75) to black."},
        {"hair_redness", "0 to 1. The share of the melanin that is red pheomelanin."},
        {"hair_absorption", "From 0, for each radius of the strand. It adds to the colour and the melanin."},
        {"hair_roughness", "0.005 to 1. Spreads light along the strand."},
        {"hair_radial_roughness", "0.005 to 1. Spreads light around the strand."},
        {"hair_coat", "0 to 1. Makes the first reflection smoother by this share."},
        {"hair_ior", "From 1.001."},
        {"hair_offset", "±π/2. The radians by which the scales tilt, which moves the highlight towards the root."},
    };
}

inline Descriptions node_descriptions() {
    return {
        {"principled", "A material with these [inputs](scene-keys.md#material-inputs)"},
        {"emission", "A glow that scatters nothing"},
        {"transparent", "Rays go straight on, times the colour. That is no bounce, and changes no ray's kind."},
        {"mix_surface", "`a` at 0 and `b` at 1. The factor is clamped."},
        {"add_surface", "Both in full, which may reflect more light than arrives"},

        {"coordinates", "`generated` runs from 0 to 1 over the mesh's box, and is 0.5 on a flat axis. `uv` and "
                        "`window` start at the bottom left. `normal` is in object space."},
        {"geometry", "In world space, with Y up. The normals face the ray. `tangent` follows the UVs, unlike that of "
                     "Blender's Geometry node."},
        {"attribute", "The [attribute](geometry.md#attributes) called `name`"},
        {"object_info", "`random` is a hash of the object's path and instance number, unless it has an attribute of "
                        "that name. For a top-level object without instances it equals Cycles'."},
        {"camera_data", "`footprint` is a ten-thousandth of the view's height at the point, in metres."},
        {"light_path",
         "1 for a ray of that kind, or its length, or the bounces before it. A light sample that "
         "evaluates an emitter is of no kind. Only a surface's opacity can read `depth`, not a material's."},
        {"fresnel", "A dielectric's reflectance"},
        {"layer_weight", "Blender's Layer Weight"},
        {"vector_transform", "Blender's Vector Transform"},
        {"image_texture", "`blend` softens a box's edges, and `clip` makes it transparent outside the image. Alpha "
                          "never changes the colour, as with Blender's Channel Packed."},
        {"environment_texture", "An image, for a direction with Z up"},
        {"bump_map", "The normal of a surface raised by `height` x `distance` metres. As in Cycles, a height from "
                     "UVs, generated coordinates or attributes is hollow from behind."},
        {"normal_map", "The normal that a colour encodes. It stretches with its object, as in Cycles."},
        {"random", "From 0 to 1, and another for each hit. It is 0.5 on opacity and for light samples."},
        {"sky", "In the sky's graph: its `map`, `daylight` or `atmosphere`, or else white"},

        {"constant", "Its `value`"},
        {"texture", "Linear RGB, or one channel. `srgb` is true by default where the graph feeds a colour."},
        {"uv", "(u, v, 0), from the top left, of `uv_set` 0 or 1"},
        {"position", "The point, in the `space` `object` (the default) or `world`"},
        {"normal", "The unit normal of the surface's front"},
        {"checker", "`a` or `b` in cubes 1 / `scale` wide, with `a` next to the origin"},
        {"noise", "Gradient noise from 0 to 1. Each of up to 10 octaves is twice as fine as the last, and `roughness` "
                  "times as strong."},
        {"bump", "The tangent-space normal of a surface raised by `height` x `scale` metres"},
        {"tangent_normal", "A world-space normal, in tangent space"},
        {"add", "a + b"},
        {"subtract", "a - b"},
        {"multiply", "a x b"},
        {"divide", "a / b"},
        {"power", "a to the power of b"},
        {"modulo", "The remainder, with the sign of `b`"},
        {"min", "The lesser"},
        {"max", "The greater"},
        {"abs", "The magnitude"},
        {"floor", "Rounded down"},
        {"sin", "Of radians"},
        {"cos", "Of radians"},
        {"tan", "Of radians"},
        {"asin", "Radians; `a` is clamped"},
        {"acos", "Radians; `a` is clamped"},
        {"atan", "Radians"},
        {"dot", "The dot product"},
        {"cross", "The cross product"},
        {"length", "The vector's length"},
        {"normalize", "The unit vector"},
        {"lerp", "`a` at `t` = 0 and `b` at 1, not clamped"},
        {"select", "`b` where `t` is above `threshold`, else `a`"},
        {"shuffle", "By three `components`: 0 to 2 are those of `a`, and 3 to 5 those of `b`"},
        {"matrix_multiply", "`matrix`, three rows of four numbers, times (x, y, z, 1)"},
        {"remap", "`a` moved from one range to the other, not clamped"},

        {"noise_texture", "Noise Texture. One dimension reads only `w`, two read x and y, and four read the vector "
                          "and `w`. `detail` stops at 15."},
        {"voronoi_texture", "Voronoi Texture. The hash `blender_4` gives the pattern of Blender 4.5. The last two "
                            "features have only the output `distance`."},
        {"white_noise_texture", "White Noise Texture. It hashes its operand's bits, so it equals Cycles' only where "
                                "those agree, as after `floor` or `snap`."},
        {"gabor_texture", "Gabor Texture"},
        {"wave_texture", "Wave Texture. The direction `all` is Diagonal for bands, and Spherical for rings."},
        {"brick_texture", "Brick Texture"},
        {"checker_texture", "Checker Texture"},
        {"gradient_texture", "Gradient Texture"},
        {"magic_texture", "Magic Texture"},
        {"color_ramp", "Color Ramp. A stop is `[position, r, g, b]`, with alpha as an optional fifth number. Without "
                       "stops it goes from black to white. As in Cycles, ramps and curves have 256 steps."},
        {"float_curve", "Float Curve. A point is `[x, y]`. A third number is its handle: 0 for Auto, 1 for Auto "
                        "Clamped and 2 for Vector."},
        {"rgb_curves", "RGB Curves. `combined` applies before a channel's own curve."},
        {"vector_curves", "Vector Curves"},
        {"mix_color", "Mix, for colours"},
        {"hue_saturation", "Hue/Saturation/Value"},
        {"gamma", "Gamma"},
        {"invert", "Invert Color"},
        {"bright_contrast", "Brightness/Contrast"},
        {"rgb_to_bw", "RGB to BW"},
        {"separate_color", "Separate Color. In `hsv` and `hsl`, red, green and blue stand for those coordinates."},
        {"combine_color", "Combine Color"},
        {"blackbody", "Blackbody. Its luminance is 1, and it changes from 800 to 12,000 K."},
        {"wavelength", "Wavelength, in nanometres. It is black outside of 380 to 780."},
        {"math", "Math. `a`, `b` and `c` are its sockets from top to bottom."},
        {"mix", "Mix, for floats"},
        {"map_range", "Map Range"},
        {"clamp", "Clamp"},
        {"vector_math", "Vector Math. `refract` takes its ratio of indices from `scale`."},
        {"mix_vector", "Mix, for vectors"},
        {"map_range_vector", "Map Range, for vectors"},
        {"mapping", "Mapping"},
        {"vector_rotate", "Vector Rotate"},
        {"separate_xyz", "Separate XYZ"},
        {"combine_xyz", "Combine XYZ"},
    };
}

inline Descriptions aov_descriptions() {
    return {
        {"depth", "Metres along the view axis, or in a panorama the distance. `--depth-miss` where nothing is hit."},
        {"distance", "Metres along the ray, or `--depth-miss`"},
        {"object-id", "The [ID](compositing.md#ids) of a node with a mesh, or of one instance of it"},
        {"mesh-id", "The ID of its mesh"},
        {"material-id", "The ID of the material that was hit"},
        {"group-id", "The ID of its top-level ancestor"},
        {"motion", "How many pixels to the right and **up** the point lies in the next frame and in the previous "
                   "one, whatever the step of `--frames`; in a turntable, in the neighbouring views. It is 0 in a "
                   "still, where the point comes to lie behind the "
                   "camera, and for the sky in a parallel view."},
        {"normal", "In world space, with normal maps, on the side that the camera sees"},
        {"view-normal", "The same, with X right, Y up and Z towards the camera"},
        {"geometric-normal", "The triangle's own, on the side that the camera sees"},
        {"tangent", "The direction of a normal map's red, in world space"},
        {"bitangent", "That of its green"},
        {"position", "In world space"},
        {"albedo", "The base colour, with textures, graphs and vertex colours"},
        {"uv", "The first set. As in glTF, (0, 0) is a texture's top left."},
        {"roughness", "The material's input"},
        {"opacity", "The share of samples that meet a surface"},
        {"wireframe", "The triangles' edges, one pixel wide"},
        {"diffuse-color", "About the share of the light that the diffuse lobe returns"},
        {"specular-color", "The same for the specular lobe, without coat and sheen"},
        {"transmission-color", "The same for transmission"},
        {"ao", "The cosine-weighted share of directions that are clear for `--ao-distance` metres"},
        {"cryptomatte",
         "`CryptoObject00` to `02` and `CryptoMaterial00` to `02`: the six IDs of greatest coverage, "
         "with manifests in the header. An object has its node's name if that is unique, else its path."},
        {"denoise", "The [guides](compositing.md#denoising) that `angara denoise` needs"},
        {"emission", "Emitters, unlit surfaces and visible lamps that the camera sees"},
        {"background", "The sky and suns that the camera sees; black with `--transparent`"},
        {"direct", "Light that bounced once"},
        {"indirect", "Light that bounced more often"},
        {"diffuse", "Both of those, where the first lobe is diffuse, subsurface scattering or a medium"},
        {"specular", "Where it is any other reflection, also of a coat or sheen"},
        {"transmission", "Where it is a transmission"},
        {"diffuse-direct", "The part of `diffuse` that bounced once"},
        {"specular-direct", "The part of `specular` that bounced once"},
        {"transmission-direct", "The part of `transmission` that bounced once"},
        {"light-groups", "`light_NAME` for each `light_group`, and `light_default` for the rest. Characters other "
                         "than letters, digits and `-` become `_`."},
        {"visibility", "The luminance of direct light over what it would be without shadows; 0 where that is none"},
        {"sample-count", "The number of samples in each pixel"},
    };
}

} // namespace angara::engine
