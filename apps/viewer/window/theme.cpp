#include "viewer/window/theme.h"

#include <array>
#include <cmath>
#include <initializer_list>
#include <string>

#include <fontconfig/fontconfig.h>
#include <imgui_freetype.h>
#include <unistd.h>

namespace angara::viewer {
namespace {

constexpr float line_height = 17;
/// Latin, Greek, Cyrillic and punctuation.
constexpr std::array<ImWchar, 9> glyphs{0x20, 0x24f, 0x370, 0x4ff, 0x1e00, 0x1eff, 0x2010, 0x203a, 0};

/// The file of the machine's best match for a plain interface font; empty where it has no font at all.
std::string font_file(const std::string& weight) {
    const std::string name = "Inter,Noto Sans,Cantarell,Open Sans,sans-serif:scalable=true:weight=" + weight;
    FcPattern* wanted = FcNameParse(reinterpret_cast<const FcChar8*>(name.c_str()));
    FcConfigSubstitute(nullptr, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcResult result{};
    std::string file;
    if (FcPattern* match = FcFontMatch(nullptr, wanted, &result)) {
        FcChar8* path = nullptr;
        if (FcPatternGetString(match, FC_FILE, 0, &path) == FcResultMatch) file = reinterpret_cast<const char*>(path);
        FcPatternDestroy(match);
    }
    FcPatternDestroy(wanted);
    return file;
}

void load_fonts(float pixels) {
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    atlas.Clear();
    atlas.FontBuilderIO = ImGuiFreeType::GetBuilderForFreeType();
    atlas.FontBuilderFlags = ImGuiFreeTypeBuilderFlags_LightHinting;
    for (const std::string& file : {font_file("regular"), font_file("demibold")}) {
        if (::access(file.c_str(), R_OK) == 0) atlas.AddFontFromFileTTF(file.c_str(), pixels, nullptr, glyphs.data());
    }
    if (!atlas.Fonts.empty() && atlas.Build()) return;

    atlas.Clear();
    ImFontConfig built_in;
    built_in.SizePixels = pixels;
    atlas.AddFontDefault(&built_in);
}

ImGuiStyle make_style(float scale) {
    ImGuiStyle style;
    style.WindowPadding = {10, 8};
    style.FramePadding = {7, 3};
    style.ItemSpacing = {8, 4};
    style.ItemInnerSpacing = {3, 4};
    style.CellPadding = {4, 2};
    style.IndentSpacing = 12;
    style.ScrollbarSize = 10;
    style.GrabMinSize = 6;
    style.WindowBorderSize = style.ChildBorderSize = 0;
    style.WindowRounding = style.PopupRounding = 6;
    style.FrameRounding = style.TabRounding = 4;
    style.GrabRounding = 2;
    style.ScaleAllSizes(scale);

    const auto paint = [&](ImU32 color, std::initializer_list<ImGuiCol> parts) {
        for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(color);
    };
    paint(0, {ImGuiCol_ScrollbarBg, ImGuiCol_Tab, ImGuiCol_TabUnfocused});
    paint(colors::text, {ImGuiCol_Text, ImGuiCol_CheckMark});
    paint(colors::faint, {ImGuiCol_TextDisabled});
    paint(colors::panel, {ImGuiCol_WindowBg});
    paint(colors::bar, {ImGuiCol_MenuBarBg, ImGuiCol_PopupBg});
    paint(colors::field, {ImGuiCol_FrameBg, ImGuiCol_Border, ImGuiCol_Separator});
    paint(IM_COL32(66, 66, 66, 255), {ImGuiCol_Button, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive,
                                      ImGuiCol_HeaderHovered, ImGuiCol_HeaderActive, ImGuiCol_ScrollbarGrab});
    paint(colors::gauge, {ImGuiCol_TabHovered});
    paint(IM_COL32(86, 86, 86, 255), {ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive, ImGuiCol_ScrollbarGrabHovered});
    paint(colors::accent, {ImGuiCol_Header, ImGuiCol_TabActive, ImGuiCol_TabUnfocusedActive, ImGuiCol_PlotHistogram,
                           ImGuiCol_TextSelectedBg, ImGuiCol_NavHighlight});
    paint(IM_COL32(0, 0, 0, 140), {ImGuiCol_ModalWindowDimBg});
    return style;
}

} // namespace

void apply_theme(float scale, float density) {
    load_fonts(std::round(line_height * scale * density));
    ImGui::GetIO().FontGlobalScale = 1 / density;
    ImGui::GetStyle() = make_style(scale);
}

ImFont* heading_font() { return ImGui::GetIO().Fonts->Fonts.back(); }

} // namespace angara::viewer
