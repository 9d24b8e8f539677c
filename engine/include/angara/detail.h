// What the classes hold. It is no part of the API.
#pragma once

namespace angara::engine {

struct Bitmap;
struct Geometry;
struct InputMap;
struct Material;

} // namespace angara::engine

namespace angara::detail {

struct Access;
struct ImageState;
struct RendererState;
struct SceneState;
struct SessionState;

} // namespace angara::detail
