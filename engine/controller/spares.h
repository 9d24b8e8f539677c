#pragma once

#include <list>
#include <mutex>

#include "base/while_alive.h"
#include "controller/resident_set.h"

namespace angara::engine {

/// The trees of instanced meshes, and the tables of sky maps, that have left a scene and may come back, as those of
/// random arrangements do. Each stays while somebody else holds what it was made from; the trees also stay within
/// 2 GiB, beyond which the one that was used longest ago goes. No result depends on them. Any thread may call it.
class Spares {
public:
    /// The same for all who hold it at one time, so that several controllers keep each thing once.
    static std::shared_ptr<Spares> shared();

    /// As `compile_meshes`, but it also uses the spares, and keeps what is left over of `previous`.
    CompiledMeshes meshes(const std::vector<Group>& groups, CompiledMeshes previous, const ResidentSet& resident);
    /// As `compile_sky`, in any colour and rotation.
    std::shared_ptr<const CompiledSky> sky(const std::optional<Sky>& wanted, const ResidentSet& resident);

private:
    struct Tree {
        /// Its parts point to their geometries without owning them.
        CompiledGroup group;
        std::vector<std::weak_ptr<const Geometry>> geometries;
    };

    void keep(std::vector<CompiledGroup> groups);
    void sweep();

    std::mutex mutex_;
    std::list<Tree> trees_;
    WhileAlive<std::shared_ptr<const CompiledSky>> skies_;
};

} // namespace angara::engine
