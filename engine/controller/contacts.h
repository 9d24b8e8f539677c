#pragma once

namespace angara::engine {

struct Scene;

/// Whether the rules for contacts change the scene's picture: it has visible faces back to back, glass that lies flush
/// with another surface, or a solid that several materials bound. It says true where it cannot tell.
///
/// It builds the scene's BVHs anew, and takes a few times as long as that.
bool has_contacts(const Scene& given);

} // namespace angara::engine
