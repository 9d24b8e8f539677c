#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "angara/detail.h"
#include "angara/load_options.h"
#include "angara/transform.h"

namespace angara::engine {

struct IesProfile;

} // namespace angara::engine

namespace angara {

/// A luminaire's measured intensity in each direction, from an IES LM-63 file. It never changes, and copies share it.
class IesProfile {
public:
    /// From the bytes of such a file. Throws an input error.
    static IesProfile parse(std::string_view text);
    /// Of the options, `confine` applies. Throws an input error.
    static IesProfile load(const std::filesystem::path& path, const LoadOptions& options = {});

    /// The file that it was read from, or "in memory".
    std::string name() const;
    /// The bytes that it was made from. They live as long as any copy of the profile.
    std::string_view text() const;

    /// In a direction of the lamp's own space, where -Z is down.
    float candela(const Vec3& direction) const;
    /// The greatest of those.
    float peak_candela() const;
    /// Their integral over all directions.
    float lumens() const;

    /// Whether one is a copy of the other.
    bool operator==(const IesProfile& other) const;

private:
    friend struct detail::Access;
    IesProfile() = default;
    std::shared_ptr<const engine::IesProfile> state_;
};

} // namespace angara
