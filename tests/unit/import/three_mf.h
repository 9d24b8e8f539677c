#pragma once

#include <map>

#include "import/archive/zip.h"
#include "importing.h"

namespace angara::test {

/// A 3MF package in metres, for a test to fill.
struct ThreeMf : Importing {
    /// Beside the root model.
    std::map<std::string, std::string> parts{{"_rels/.rels", R"(<Relationships>
        <Relationship Target="/preview.png" Type="http://schemas.openxmlformats.org/metadata/thumbnail"/>
        <Relationship Target="/3D/Main.model" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>
        </Relationships>)"}};

    static std::string model(const std::string& resources, const std::string& items = "") {
        return "<model unit='meter'><resources>" + resources + "</resources><build>" + items + "</build></model>";
    }

    /// With a triangle for each of these attributes, all on three vertices.
    static std::string mesh(const std::vector<std::string>& triangles = {""}) {
        std::string text = "<mesh><vertices><vertex x='0' y='0' z='0'/><vertex x='1' y='0' z='0'/>"
                           "<vertex x='0' y='0' z='1'/></vertices><triangles>";
        for (const std::string& attributes : triangles) text += "<triangle v1='0' v2='1' v3='2' " + attributes + "/>";
        return text + "</triangles></mesh>";
    }

    engine::Scene load(const std::string& resources, const std::string& items = "<item objectid='1'/>") const {
        engine::ZipWriter zip;
        zip.add("3D/Main.model", model(resources, items));
        for (const auto& [name, bytes] : parts) zip.add(name, bytes);
        return import_file("part.3mf", zip.finish()).scene;
    }
};

} // namespace angara::test
