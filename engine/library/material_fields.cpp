#include "angara/material.h"
#include "base/fields.h"
#include "library/access.h"
#include "scene/fields.h"
#include "scene/validate.h"

namespace angara {

using detail::Access;

std::vector<FieldInfo> Material::fields() { return {engine::material_fields.begin(), engine::material_fields.end()}; }

FieldValue Material::field(std::string_view name) const {
    return find_field(engine::material_fields, name).get(Access::state(*this).material);
}

Material& Material::set_field(std::string_view name, const FieldValue& value) {
    const auto& row = find_field(engine::material_fields, name);
    engine::check_field(row, value);
    engine::Scene scene;
    scene.default_material = Access::state(*this).material;
    row.set(scene.default_material, value);
    engine::validate(scene);
    return *this = Access::make<Material>(detail::MaterialState{std::move(scene.default_material)});
}

} // namespace angara
