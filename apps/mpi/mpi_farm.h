#pragma once

#include <map>
#include <mutex>

#include "cli/farm.h"
#include "mpi/post.h"

namespace angara::mpi {

/// The ranks of an MPI job. Rank 0 leads, and renders too.
class MpiFarm : public cli::Farm {
public:
    /// Opens the post.
    MpiFarm(Post& post, engine::Log log);

    std::size_t size() const override { return static_cast<std::size_t>(post_.size()); }
    bool leads() const override { return post_.rank() == 0; }
    void begin(const std::string& job) override;
    std::size_t claim_frame(std::size_t scene) override;
    std::vector<std::shared_ptr<engine::Remote>> wait_for_followers(const engine::FilmRecord& frame) override;
    std::unique_ptr<engine::RemoteLead> follow(const engine::FilmRecord& frame) override;
    void finish(cli::Tally& tally) override;

private:
    /// The frames of each scene that have been given out.
    struct Claims {
        std::mutex mutex;
        std::map<std::size_t, std::size_t> given;

        std::size_t next(std::size_t scene) {
            const std::lock_guard lock{mutex};
            return given[scene]++;
        }
    };

    Post& post_;
    const engine::Log log_;
    /// The post's thread may outlive the farm.
    const std::shared_ptr<Claims> claims_ = std::make_shared<Claims>();
};

} // namespace angara::mpi
