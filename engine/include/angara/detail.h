// What the classes hold. It is no part of the API.
#pragma once

namespace angara::detail {

struct Access;
struct BitmapState;
struct ImageState;
struct MaterialState;
struct MeshState;
struct RendererState;
struct SceneState;
struct SessionState;

} // namespace angara::detail
