#include "session/preview.h"

#include <algorithm>
#include <condition_variable>
#include <thread>

#include "film/resolve.h"

namespace angara::engine {
namespace {

constexpr int longest_side = 640;

struct Picture {
    Image image;
    OutputOptions output;
};

/// Each pixel is the mean of a square.
Image shrunk(const Image& image) {
    const int width = image.window.width, height = image.window.height;
    const int factor = (std::max(width, height) + longest_side - 1) / longest_side;
    Image small{(width + factor - 1) / factor, (height + factor - 1) / factor};
    small.window = {0, 0, small.width, small.height};
    for (const Channel& channel : image.channels) {
        std::vector<float> means(std::size_t{1} * small.width * small.height);
        for (int y = 0; y < height; ++y) {
            for (int x = 0; x < width; ++x) {
                const int area =
                    std::min(factor, width - x / factor * factor) * std::min(factor, height - y / factor * factor);
                means[y / factor * small.width + x / factor] += channel.values[std::size_t{1} * y * width + x] / area;
            }
        }
        small.channels.push_back({channel.name, std::move(means)});
    }
    return small;
}

} // namespace

/// A thread that delivers the latest picture, and skips those that came while it was busy. It is never joined, since a
/// network may hold it for long.
struct Preview::Outlet {
    static std::shared_ptr<Outlet> start(std::function<void(const Picture&)> deliver, Log log) {
        auto outlet = std::make_shared<Outlet>(std::move(log));
        std::thread{[outlet, work = std::move(deliver)] { outlet->run(work); }}.detach();
        return outlet;
    }

    explicit Outlet(Log messages) : log(std::move(messages)) {}

    void run(const std::function<void(const Picture&)>& deliver) {
        std::unique_lock lock{mutex};
        for (bool warned = false;;) {
            changed.wait(lock, [&] { return closed || latest; });
            if (closed) return;
            const std::shared_ptr<const Picture> picture = latest;
            lock.unlock();
            std::string failure;
            try {
                deliver(*picture);
            } catch (const std::exception& error) {
                failure = error.what();
            }
            lock.lock();
            if (!failure.empty() && !std::exchange(warned, true)) log.warn("{}; the render goes on", failure);
            if (latest == picture) latest.reset();
            changed.notify_all();
        }
    }

    void offer(std::shared_ptr<const Picture> picture) {
        const std::lock_guard lock{mutex};
        latest = std::move(picture);
        changed.notify_all();
    }

    void close() {
        std::unique_lock lock{mutex};
        changed.wait_for(lock, std::chrono::seconds{5}, [&] { return !latest; });
        closed = true;
        log = {};
        changed.notify_all();
    }

    std::mutex mutex;
    std::condition_variable changed;
    Log log;
    /// Until it is delivered.
    std::shared_ptr<const Picture> latest;
    bool closed = false;
};

Preview::Preview(const PreviewOptions& options, const std::string& name, const Log& log) {
    if (options.file) {
        const auto write = [file = *options.file](const Picture& picture) {
            write_image(file, shrunk(picture.image), picture.output);
        };
        outlets_.push_back(Outlet::start(write, log));
    }
    if (options.tev) {
        const auto send = [client = std::make_shared<TevClient>(*options.tev), name](const Picture& picture) {
            client->show(name, picture.image);
        };
        outlets_.push_back(Outlet::start(send, log));
    }
}

Preview::~Preview() {
    for (const std::shared_ptr<Outlet>& outlet : outlets_) outlet->close();
}

bool Preview::is_due() {
    const std::lock_guard lock{mutex_};
    return watch_.seconds() >= next_picture_;
}

void Preview::watch(FrameWatcher& watcher, const OutputOptions& output) {
    if (outlets_.empty()) return;
    watcher.wants_film = [this] { return is_due(); };
    watcher.show_film = [this, output](const UnfinishedFrame& frame) {
        if (!is_due()) return;
        const double began = watch_.seconds();
        show(resolve(frame.film, frame.aovs, {}), output);
        // A large frame takes long to show, and the devices wait meanwhile.
        const std::lock_guard lock{mutex_};
        next_picture_ = watch_.seconds() + std::max(1.0, 40 * (watch_.seconds() - began));
    };
}

void Preview::show(const Image& image, const OutputOptions& output) {
    if (outlets_.empty()) return;
    const auto picture = std::make_shared<Picture>(Picture{{image.width, image.height, image.window}, output});
    for (const char* name : {"R", "G", "B", "A"}) picture->image.channels.push_back(*image.find(name));
    for (const std::shared_ptr<Outlet>& outlet : outlets_) outlet->offer(picture);
}

} // namespace angara::engine
