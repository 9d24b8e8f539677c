// Writes FBX files as text.
#pragma once

#include <string>
#include <vector>

#include <fmt/format.h>

#include "importing.h"

namespace angara::test {

/// One property.
template <typename... Values>
std::string prop(std::string_view name, const Values&... values) {
    std::string line = fmt::format(R"(P: "{}", "", "", "A")", name);
    ((line += fmt::format(",{}", values)), ...);
    return line + '\n';
}

inline std::string prop(std::string_view name, const engine::dvec3& value) {
    return prop(name, value.x, value.y, value.z);
}

inline std::string array(std::string_view name, const std::vector<double>& numbers) {
    return fmt::format("{}: *{} {{\n a: {}\n}}\n", name, numbers.size(), fmt::join(numbers, ","));
}

struct FbxText : Importing {
    static constexpr double second = 46'186'158'000;
    /// Flags of keys.
    static constexpr double held = 0x2, linear = 0x4, automatic = 0x6108, with_slopes = 0x408;

    std::string settings = prop("UpAxis", 1) + prop("UnitScaleFactor", 100), creator = "a test", definitions;
    std::string objects, connections;
    int last_id = 0;

    void connect(int input, int owner, std::string_view property = "") {
        connections += property.empty() ? fmt::format("C: \"OO\",{},{}\n", input, owner)
                                        : fmt::format("C: \"OP\",{},{}, \"{}\"\n", input, owner, property);
    }

    /// `what` is a kind, a name and a subtype. An owner of -1 is none.
    int add(const std::array<std::string_view, 3>& what, int owner, std::string_view properties = "",
            std::string_view body = "") {
        objects += fmt::format("{0}: {1}, \"{0}::{2}\", \"{3}\" {{\nProperties70: {{\n{4}}}\n{5}}}\n", what[0],
                               ++last_id, what[1], what[2], properties, body);
        if (owner >= 0) connect(last_id, owner);
        return last_id;
    }

    int node(std::string_view name, std::string_view properties = "", int parent = 0) {
        return add({"Model", name, "Null"}, parent, properties);
    }

    /// Its first corner is at (1, 0, 0).
    int triangle(int owner, std::string_view more = "",
                 const std::vector<double>& points = {1, 0, 0, 0, 1, 0, 0, 0, 1}) {
        return add({"Geometry", "", "Mesh"}, owner, "",
                   array("Vertices", points) + array("PolygonVertexIndex", {0, 1, -3}).append(more));
    }

    /// Returns its layer.
    int take(std::string_view name, std::string_view properties = "") {
        return add({"AnimationLayer", "", ""}, add({"AnimationStack", name, ""}, -1, properties));
    }

    /// `slopes` are the bits of the floats that all keys share.
    void animate(int layer, int owner, std::string_view property, std::string_view component, std::vector<double> times,
                 const std::vector<double>& values, double flags = linear,
                 const std::vector<double>& slopes = {0, 0, 0, 0}) {
        const int curves = add({"AnimationCurveNode", "", ""}, layer);
        connect(curves, owner, property);
        for (double& time : times) time *= second;
        connect(add({"AnimationCurve", "", ""}, -1, "",
                    array("KeyTime", times) + array("KeyValueFloat", values) + array("KeyAttrFlags", {flags}) +
                        array("KeyAttrDataFloat", slopes) +
                        array("KeyAttrRefCount", {static_cast<double>(times.size())})),
                curves, fmt::format("d|{}", component));
    }

    std::string text() const {
        return fmt::format("; FBX 7.4.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7400\nCreator: \"{}\"\n}}\n"
                           "GlobalSettings: {{\nProperties70: {{\n{}}}\n}}\nDefinitions: {{\n{}}}\n"
                           "Objects: {{\n{}}}\nConnections: {{\n{}}}\n",
                           creator, settings, definitions, objects, connections);
    }

    engine::Scene scene() const { return import_file("model.fbx", text()).scene; }
};

} // namespace angara::test
