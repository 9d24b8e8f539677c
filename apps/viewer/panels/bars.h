// What frames the picture: the bars above and below it, and the messages on it.
#pragma once

#include <imgui.h>

#include "viewer/logic/session.h"

namespace angara::viewer {

/// These fill the current window. The session has a document.
void draw_toolbar(Session& session);
void draw_status(Session& session, const std::optional<dvec2>& pointer);
void draw_devices(const engine::LivePicture& picture);
float devices_height(const engine::LivePicture& picture);

/// Errors and questions from the top of this rectangle, and notices from its bottom. Returns the text of the former.
std::string draw_messages(Session& session, ImVec2 corner, ImVec2 size);

} // namespace angara::viewer
