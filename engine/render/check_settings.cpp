#include "render/check_settings.h"

#include "angara/fields.h"
#include "base/fields.h"
#include "film/aovs.h"
#include "render/renderer.h"

namespace angara::engine {
namespace {

static_assert(member_count<RenderSettings>() == members_with_rows(setting_fields),
              "every member of RenderSettings needs a row in angara/fields.h");

void check_crop(const std::vector<double>& crop, double width, double height) {
    check_integer("crop's left edge", crop[0], {0, width - 1});
    check_integer("crop's top edge", crop[1], {0, height - 1});
    check_integer("crop's width", crop[2], {1, width - crop[0]});
    check_integer("crop's height", crop[3], {1, height - crop[1]});
}

} // namespace

void check_setting(const FieldInfo& field, const FieldValue& value) {
    check_field(field, value);
    if (field.name == "aovs") std::ranges::for_each(std::get<std::vector<std::string>>(value), check_aov_name);
}

void validate(const RenderSettings& settings) {
    for (const Field<RenderSettings>& field : setting_fields) {
        const FieldValue value = field.get(settings);
        check_setting(field, value);
        if (field.type.kind == FieldKind::window && settings.crop)
            check_crop(std::get<std::vector<double>>(value), settings.width, settings.height);
    }
}

} // namespace angara::engine
