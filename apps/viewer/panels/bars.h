// What frames the picture: the bars above and below it, and the messages on it.
#pragma once

#include <imgui.h>

#include "viewer/logic/application.h"
#include "viewer/logic/manipulation.h"

namespace angara::viewer {

/// These fill the current window. The application has a document.
void draw_toolbar(Application& app);
void draw_status(Application& app, const std::optional<dvec2>& pointer);
void draw_tools(Document& document, Tool& tool);
void draw_timeline(Document& document, Player& player);
void draw_devices(const DisplayImage& picture);
float devices_height(const DisplayImage& picture);

/// Errors and questions from the top of this rectangle, and notices from its bottom. Returns the text of the former.
std::string draw_messages(Application& app, ImVec2 corner, ImVec2 size);

} // namespace angara::viewer
