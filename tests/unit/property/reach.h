#pragma once

namespace angara::engine {
struct CompiledScene;
}

namespace angara::test {

/// Follows every offset and index that a kernel can, and throws std::logic_error at the first that leaves the uploaded
/// data, or at a tree that is deeper than a kernel's stack.
void check_reach(const engine::CompiledScene& scene);

} // namespace angara::test
