#include "cli/preview.h"

#include <condition_variable>
#include <thread>
#include <utility>

namespace angara::cli {
namespace {

constexpr int longest_side = 640;

} // namespace

/// A thread that delivers the latest picture, and skips those that came while it was busy. It is never joined, since a
/// network may hold it for long.
struct Preview::Outlet {
    static std::shared_ptr<Outlet> start(std::function<void(const Image&)> deliver, Console& console) {
        auto outlet = std::make_shared<Outlet>(console);
        std::thread{[outlet, work = std::move(deliver)] { outlet->run(work); }}.detach();
        return outlet;
    }

    explicit Outlet(Console& messages) : console(messages) {}

    void run(const std::function<void(const Image&)>& deliver) {
        std::unique_lock lock{mutex};
        for (bool warned = false;;) {
            changed.wait(lock, [&] { return closed || latest; });
            if (closed) return;
            const std::shared_ptr<const Image> picture = latest;
            lock.unlock();
            std::string failure;
            try {
                deliver(*picture);
            } catch (const std::exception& error) {
                failure = error.what();
            }
            lock.lock();
            if (!failure.empty() && !closed && !std::exchange(warned, true))
                console.report(LogLevel::warning, failure + "; the render goes on");
            if (latest == picture) latest.reset();
            changed.notify_all();
        }
    }

    void offer(std::shared_ptr<const Image> picture) {
        const std::lock_guard lock{mutex};
        latest = std::move(picture);
        changed.notify_all();
    }

    void close() {
        std::unique_lock lock{mutex};
        changed.wait_for(lock, std::chrono::seconds{5}, [&] { return !latest; });
        closed = true;
        changed.notify_all();
    }

    std::mutex mutex;
    std::condition_variable changed;
    Console& console;
    /// Until it is delivered.
    std::shared_ptr<const Image> latest;
    bool closed = false;
};

Preview::Preview(const PreviewOptions& options, const std::string& name, Console& console) {
    if (options.file) {
        const auto write = [file = *options.file](const Image& picture) { picture.thumbnail(longest_side).save(file); };
        outlets_.push_back(Outlet::start(write, console));
    }
    if (options.tev) {
        const auto send = [client = std::make_shared<TevClient>(*options.tev), name](const Image& picture) {
            client->show(name, picture);
        };
        outlets_.push_back(Outlet::start(send, console));
    }
}

Preview::~Preview() {
    for (const std::shared_ptr<Outlet>& outlet : outlets_) outlet->close();
}

void Preview::show(const Image& image) {
    const auto picture = std::make_shared<const Image>(image);
    for (const std::shared_ptr<Outlet>& outlet : outlets_) outlet->offer(picture);
}

} // namespace angara::cli
