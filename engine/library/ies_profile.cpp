#include "angara/ies_profile.h"

#include "import/ies.h"
#include "library/access.h"

namespace angara {

using namespace detail;

IesProfile IesProfile::parse(std::string_view text) {
    return guarded([&] {
        return Access::make<IesProfile>(engine::within(
            "the IES profile", [&] { return engine::parse_ies(std::string{text}, engine::unnamed_profile); }));
    });
}

IesProfile IesProfile::load(const std::filesystem::path& path, const LoadOptions& options) {
    return guarded([&] {
        engine::IesProfile profile = engine::read_ies({path, to_engine(options)});
        profile.file = std::filesystem::absolute(path);
        return Access::make<IesProfile>(std::move(profile));
    });
}

std::string IesProfile::name() const { return Access::state(*this).name; }
std::string_view IesProfile::text() const { return Access::state(*this).text; }

float IesProfile::candela(const Vec3& direction) const {
    const engine::vec3 towards = engine::to_engine(direction);
    const double length = glm::length(engine::dvec3{towards});
    if (!(length > 0 && std::isfinite(length))) refuse("the direction must be finite, and not zero");
    return engine::candela_towards(Access::state(*this), engine::dvec3{towards} / length);
}

float IesProfile::peak_candela() const { return Access::state(*this).peak; }
float IesProfile::lumens() const { return static_cast<float>(engine::lumens_of(Access::state(*this))); }

bool IesProfile::operator==(const IesProfile& other) const { return state_ == other.state_; }

} // namespace angara
