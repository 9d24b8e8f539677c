#pragma once

namespace angara {

/// Which pictures a session makes on the way. All modes give the same finished picture, except as noted.
enum class SessionMode {
    /// None, which is the fastest.
    final_image,
    /// After the first sample, and then every 0.1 to 2 seconds. Only the finished picture is denoised.
    progressive,
    /// For a viewport. The first picture has one sample, and is as small as it must be for about 30 a second. It is
    /// never abandoned for a later `start`, so a stream of edits still gives pictures. With a denoiser, later ones are
    /// denoised and keep its guides. A crop and a time limit are ignored.
    interactive,
    /// The same, and the session also draws each picture for a screen: see `set_display` and `display`. There is no
    /// snapshot while the latest picture has no linear channels.
    display,
};

} // namespace angara
