#include "viewer/logic/material_library.h"

namespace angara::viewer {
namespace {

Material dielectric(const Vec3& color, float roughness) {
    return Material{}.set("base_color", color).set("roughness", roughness);
}

/// `color` is the reflectance at normal incidence.
Material metal(const Vec3& color, float roughness) { return dielectric(color, roughness).set("metallic", 1.0f); }

Material glass(float roughness) {
    return dielectric({1, 1, 1}, roughness).set("transmission", 1.0f).set_interior(Medium{});
}

} // namespace

const std::vector<LibraryMaterial>& material_library() {
    static const std::vector<LibraryMaterial> materials{
        {"White paper", dielectric({0.8f, 0.8f, 0.8f}, 0.9f)},
        {"White plastic", dielectric({0.8f, 0.8f, 0.8f}, 0.3f)},
        {"Red plastic", dielectric({0.6f, 0.02f, 0.02f}, 0.3f)},
        {"Black plastic", dielectric({0.02f, 0.02f, 0.02f}, 0.3f)},
        {"Rubber", dielectric({0.025f, 0.025f, 0.025f}, 0.75f)},
        {"Porcelain", dielectric({0.85f, 0.84f, 0.8f}, 0.04f)},
        {"Chrome", metal({0.55f, 0.56f, 0.55f}, 0.04f)},
        {"Satin aluminium", metal({0.91f, 0.92f, 0.92f}, 0.38f)},
        {"Gold", metal({1, 0.77f, 0.34f}, 0.18f)},
        {"Copper", metal({0.95f, 0.64f, 0.54f}, 0.25f)},
        {"Glass", glass(0)},
        {"Frosted glass", glass(0.3f)},
        {"Car paint", dielectric({0.02f, 0.08f, 0.4f}, 0.4f).set("metallic", 0.6f).set("clearcoat", 1.0f)},
        {"Velvet",
         dielectric({0.12f, 0.005f, 0.02f}, 1).set("sheen_color", Vec3{0.8f, 0.2f, 0.3f}).set("sheen_roughness", 0.4f)},
    };
    return materials;
}

} // namespace angara::viewer
