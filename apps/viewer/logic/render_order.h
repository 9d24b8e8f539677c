// What to render to files, and the command that does the same.
#pragma once

#include "angara/batch.h"
#include "viewer/logic/document.h"

namespace angara::viewer {

enum class Product { picture, turntable, animation };

/// All that decides the files and that a saved scene does not hold.
struct RenderOrder {
    /// Its look has no exposure, tone mapping or background.
    BatchOptions batch;
    std::optional<Window> crop;
    std::optional<double> time_limit;
    std::string devices = RendererOptions{}.devices;
    /// Of a turntable.
    int views = 36;
    /// The scene's.
    int samples = 0;
};

/// The one that these options ask for.
Product product_of(const RenderOrder& given);

/// The options that were `given`, as far as they suit the product. A sequence of images gets numbers in its names, and
/// a backdrop or floor stays still on a turntable.
RenderOrder order_for(Product product, const std::filesystem::path& output, RenderOrder given,
                      const Document& document);

/// A file that the order would replace, as far as its name tells.
std::optional<std::filesystem::path> replaced_file(const RenderOrder& order);

/// Whether the frame is wide enough for the subject's short side, and surely not for its long one.
bool turns_out_of_frame(const Document& document);

/// For a POSIX shell, in any folder.
std::string command_line(const RenderOrder& order, const std::filesystem::path& scene);
std::string shell_quoted(std::string_view word);

} // namespace angara::viewer
