# All of the viewer that needs no window.
add_library(angara_viewer_logic STATIC
    logic/application.cpp logic/arranging.cpp logic/background.cpp logic/catalogue.cpp logic/decomposition.cpp
    logic/document.cpp logic/file_watch.cpp logic/final_render.cpp logic/history.cpp logic/live_view.cpp
    logic/manipulation.cpp logic/material_library.cpp logic/notices.cpp logic/outlines.cpp logic/patterns.cpp
    logic/player.cpp logic/render_order.cpp logic/scene_files.cpp logic/studio.cpp logic/viewpoint.cpp)
target_link_libraries(angara_viewer_logic PUBLIC angara_apps)
# Its heavy work is done by the library.
target_compile_options(angara_viewer_logic PRIVATE $<$<CONFIG:Release>:-O1>)

find_package(PkgConfig)
if(PkgConfig_FOUND)
    pkg_check_modules(WINDOWING QUIET IMPORTED_TARGET imgui glfw3 gl fontconfig freetype2)
endif()
if(NOT WINDOWING_FOUND)
    message(NOTICE "angara-view is not built: it needs Dear ImGui, GLFW, OpenGL, Fontconfig and FreeType")
    return()
endif()

add_executable(angara_view
    main.cpp
    panels/camera_editor.cpp panels/command_table.cpp panels/commands.cpp panels/dialog.cpp panels/file_dialog.cpp
    panels/field_rows.cpp panels/tool_strip.cpp panels/timeline.cpp
    panels/file_flow.cpp panels/form.cpp panels/gizmo.cpp panels/graph_editor.cpp panels/light_editor.cpp
    panels/material_editor.cpp panels/messages.cpp panels/object_editor.cpp panels/outliner.cpp
    panels/settings_editor.cpp panels/status_bar.cpp panels/toolbar.cpp panels/viewport.cpp panels/workspace.cpp
    window/app_window.cpp window/events.cpp window/picture_texture.cpp window/theme.cpp)
target_link_libraries(angara_view PRIVATE angara_viewer_logic PkgConfig::WINDOWING)
# Panels spend their time in ImGui, and compile a third sooner so.
target_compile_options(angara_view PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(angara_view PROPERTIES OUTPUT_NAME angara-view RUNTIME_OUTPUT_DIRECTORY ${angara_BINARY_DIR})
add_dependencies(programs angara_view)
