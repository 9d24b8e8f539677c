// Every kind of node that is computed. Each is a function node_NAME in this folder, and a row of
// engine/scene/node_table.cpp.
#pragma once

// clang-format off
/// A scene whose graphs have only these gets a program that is quick to compile.
#define BASIC_NODES(X)                                                                                                 \
    X(constant) X(texture) X(bump) X(uv) X(position) X(normal) X(checker) X(noise)                                     \
    X(add) X(subtract) X(multiply) X(divide) X(power) X(modulo) X(min) X(max) X(abs) X(floor)                          \
    X(sin) X(cos) X(tan) X(asin) X(acos) X(atan) X(dot) X(cross) X(length) X(normalize)                                \
    X(lerp) X(select) X(shuffle) X(matrix_multiply) X(remap)                                                           \
    X(random) X(tangent_normal) X(light_path) X(fresnel) X(layer_weight) X(geometry)

#define FURTHER_NODES(X)                                                                                               \
    X(coordinates) X(attribute) X(object_info) X(camera_data) X(vector_transform)                                      \
    X(image_texture) X(environment_texture) X(bump_map) X(normal_map)                                                  \
    X(noise_texture) X(voronoi_texture) X(white_noise_texture) X(gabor_texture) X(wave_texture) X(brick_texture)       \
    X(checker_texture) X(gradient_texture) X(magic_texture)                                                            \
    X(color_ramp) X(float_curve) X(vector_curves) X(rgb_curves) X(blackbody) X(wavelength)                             \
    X(mix_color) X(hue_saturation) X(gamma) X(invert) X(bright_contrast) X(rgb_to_bw) X(separate_color)                \
    X(combine_color) X(math) X(mix) X(map_range) X(clamp) X(vector_math) X(mix_vector) X(map_range_vector)             \
    X(mapping) X(vector_rotate) X(separate_xyz) X(combine_xyz)
// clang-format on
