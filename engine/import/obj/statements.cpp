#include "import/obj/statements.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <unordered_map>

#include "import/obj/lines.h"
#include "import/obj/polypaint.h"
#include "import/text_encoding.h"

namespace angara::engine::obj {
namespace {

using Corner = PolygonMesh::Corner;
using Face = PolygonMesh::Face;
constexpr std::uint32_t absent = PolygonMesh::absent;

constexpr std::array<std::string_view, 18> free_form_keys{"vp",    "cstype", "deg",  "bmat", "step",  "curv",
                                                          "curv2", "surf",   "parm", "trim", "hole",  "scrv",
                                                          "sp",    "end",    "con",  "mg",   "ctech", "stech"};
/// Hints for the renderers of their day.
constexpr std::array<std::string_view, 8> display_keys{"bevel",  "c_interp", "d_interp",   "lod",
                                                       "usemap", "maplib",   "shadow_obj", "trace_obj"};

/// The numbers of a `v`, `vt` or `vn`; those that it leaves out are 0.
struct Numbers {
    std::array<double, 6> values{};
    std::size_t count = 0;

    Numbers(std::string_view text, std::size_t least) {
        for (; (!text.empty() || count < least) && count < values.size(); ++count)
            values.at(count) = parse_number(take_word(text));
    }
    dvec3 triple(std::size_t first = 0) const { return {values.at(first), values.at(first + 1), values.at(first + 2)}; }
};

/// From 0. A negative one counts back from the `count` so far; a positive one may point ahead.
std::uint32_t parse_index(std::string_view word, std::size_t count, std::string_view kind) {
    if (word.starts_with('+')) word.remove_prefix(1);
    std::int64_t index = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), index);
    if (error != std::errc{} || end != word.data() + word.size() || index >= absent) {
        fail(ErrorKind::input, "\"{}\" is not a {} index", utf8_name(word.substr(0, 40)), kind);
    }
    if (index > 0) return index - 1;
    if (index == 0) fail(ErrorKind::input, "{} index 0 does not exist; they count from 1", kind);
    if (index < -static_cast<std::int64_t>(count)) {
        fail(ErrorKind::input, "{} index {} is before the first of the {} so far", kind, index, count);
    }
    return count + index;
}

/// Exporters write 0, or -1 in a file that has none, for a UV or a normal that they lack.
std::uint32_t parse_optional_index(std::string_view word, std::size_t count, std::string_view kind) {
    return word.empty() || word == "0" || (word == "-1" && count == 0) ? absent : parse_index(word, count, kind);
}

std::string_view take_field(std::string_view& corner) {
    const std::string_view field = corner.substr(0, corner.find('/'));
    corner.remove_prefix(std::min(field.size() + 1, corner.size()));
    return field;
}

void check_index(std::uint32_t index, std::size_t count, std::string_view kind) {
    if (index != absent && index >= count)
        fail(ErrorKind::input, "{} index {} is past the file's {}", kind, index + 1, count);
}

class Reader {
public:
    explicit Reader(SourceFile& source) : source_(source) {}

    void read(const Statement& statement) {
        const std::string_view key = statement.key, rest = statement.rest;
        if (key == "v") {
            add_vertex(statement);
        } else if (key == "vt") {
            mesh_.uvs.emplace_back(Numbers{rest, 1}.triple());
        } else if (key == "vn") {
            mesh_.normals.emplace_back(Numbers{rest, 3}.triple());
        } else if (key == "f" || key == "fo") {
            add_face(rest);
        } else if (key == "o" || key == "g") {
            start_object(key == "g", utf8_name(rest));
        } else if (key == "s") {
            const bool is_off = rest.empty() || rest == "off" || rest == "OFF" || rest == "null" || rest == "0";
            smoothing_ =
                is_off ? 0
                       : smoothing_groups_.try_emplace(std::string{rest}, smoothing_groups_.size() + 1).first->second;
        } else if (key == "usemtl") {
            const auto [slot, is_new] = materials_.try_emplace(utf8_name(rest), materials_.size());
            if (is_new) content_.material_names.push_back(slot->first);
            material_ = slot->second;
        } else if (key == "mtllib") {
            if (!rest.empty()) content_.libraries.emplace_back(rest);
        } else {
            skip(statement);
        }
    }

    Content finish(std::string_view text) {
        if (unknown_.line > 0) {
            const std::string what =
                fmt::format("line {}: \"{}\" is not an OBJ statement", unknown_.line, unknown_.key);
            if (mesh_.positions.empty()) fail(ErrorKind::input, "{}, and there are no vertices", what);
            source_.warn(what + "; such lines are skipped");
        }
        if (mesh_.colors.empty()) {
            mesh_.colors = read_polypaint(text, mesh_.positions.size(), source_);
            content_.has_polypaint = !mesh_.colors.empty();
        }
        for (Corner& corner : mesh_.corners) check(corner);
        if (!bad_vertices_.empty()) source_.warn(bad_vertices_.begin()->second + "; no face uses that vertex");
        normalise_colors(mesh_.colors);
        smooth();
        std::erase_if(content_.objects, [](const Object& object) { return object.faces.empty(); });
        return std::move(content_);
    }

private:
    /// A malformed vertex matters only if a face uses it.
    void add_vertex(const Statement& statement) {
        dvec3 position{NAN};
        try {
            const Numbers numbers{statement.rest, 3};
            position = numbers.triple();
            if (numbers.count == 6) {
                mesh_.colors.resize(mesh_.positions.size(), no_color);
                mesh_.colors.emplace_back(numbers.triple(3));
            }
        } catch (const Error& error) {
            constexpr std::size_t most_bad_vertices = 100;
            if (bad_vertices_.size() == most_bad_vertices) throw;
            bad_vertices_[mesh_.positions.size()] = fmt::format("line {}: {}", statement.line, error.what());
        }
        mesh_.positions.push_back(position);
    }

    void add_face(std::string_view text) {
        Face face{mesh_.corners.size()};
        for (; !text.empty(); ++face.count) {
            std::string_view fields = take_word(text);
            Corner& corner = mesh_.corners.emplace_back();
            corner.position = parse_index(take_field(fields), mesh_.positions.size(), "vertex");
            corner.uv = parse_optional_index(take_field(fields), mesh_.uvs.size(), "UV");
            corner.normal = parse_optional_index(take_field(fields), mesh_.normals.size(), "normal");
        }
        if (face.count < 3) {
            mesh_.corners.resize(face.first);
            source_.ignore("faces of fewer than three corners");
            return;
        }
        content_.objects[object_].faces[material_].push_back(face);
        if (smoothing_ != 0) smooth_faces_.emplace_back(face, smoothing_);
    }

    /// Each `o` is new, while a group may be taken up again within it.
    void start_object(bool is_group, const std::string& name) {
        if (!is_group) {
            groups_.clear();
            object_name_ = name;
        }
        const auto [entry, is_new] = groups_.try_emplace(name.empty() ? object_name_ : name, content_.objects.size());
        if (is_new) content_.objects.push_back({entry->first});
        object_ = entry->second;
    }

    void skip(const Statement& statement) {
        const auto is_among = [&](const auto& keys) { return std::ranges::count(keys, statement.key) > 0; };
        if (statement.key == "l" || statement.key == "p") {
            source_.ignore("points and lines");
        } else if (is_among(free_form_keys)) {
            source_.ignore("free-form curves and surfaces");
        } else if (!is_among(display_keys) && unknown_.line == 0) {
            unknown_ = {utf8_name(statement.key.substr(0, 40)), {}, statement.line};
        }
    }

    void check(Corner& corner) const {
        // Some exporters index UVs and normals that they did not write.
        if (mesh_.uvs.empty()) corner.uv = absent;
        if (mesh_.normals.empty()) corner.normal = absent;
        check_index(corner.position, mesh_.positions.size(), "vertex");
        check_index(corner.uv, mesh_.uvs.size(), "UV");
        check_index(corner.normal, mesh_.normals.size(), "normal");
        if (corner.position < mesh_.colors.size() && mesh_.colors[corner.position] != no_color)
            corner.color = corner.position;
        if (const auto bad = bad_vertices_.find(corner.position); bad != bad_vertices_.end())
            throw Error(ErrorKind::input, bad->second);
    }

    /// One normal for each position and smoothing group, so that neither a seam nor a change of material leaves a
    /// crease.
    void smooth() {
        std::unordered_map<std::uint64_t, std::uint32_t> normals;
        std::vector<dvec3> sums;
        for (const auto& [face, group] : smooth_faces_) {
            const std::span<Corner> corners = std::span{mesh_.corners}.subspan(face.first, face.count);
            const auto edge = [&](std::size_t i) {
                return mesh_.positions[corners[i].position] - mesh_.positions[corners[0].position];
            };
            dvec3 area{0};
            for (std::size_t i = 1; i + 1 < corners.size(); ++i) area += glm::cross(edge(i), edge(i + 1));
            for (Corner& corner : corners) {
                if (corner.normal != absent) continue;
                const auto [entry, is_new] =
                    normals.try_emplace(std::uint64_t{group} << 32 | corner.position, sums.size());
                if (is_new) sums.emplace_back(0);
                if (std::isfinite(glm::dot(area, area))) sums[entry->second] += area;
                corner.normal = mesh_.normals.size() + entry->second;
            }
        }
        for (const dvec3& sum : sums) mesh_.normals.emplace_back(glm::normalize(sum));
    }

    static inline const vec3 no_color{-1};

    SourceFile& source_;
    Content content_{.objects = {Object{}}};
    PolygonMesh& mesh_ = content_.mesh;
    std::string object_name_;
    std::map<std::string, std::size_t> groups_{{"", 0}};
    std::map<std::string, std::uint32_t> materials_{{"", 0}}, smoothing_groups_;
    std::size_t object_ = 0;
    std::uint32_t material_ = 0, smoothing_ = 0;
    std::vector<std::pair<Face, std::uint32_t>> smooth_faces_;
    std::map<std::size_t, std::string> bad_vertices_;
    /// The first statement that is not known.
    Statement unknown_;
};

} // namespace

Content read_statements(std::string_view text, SourceFile& source) {
    Reader reader{source};
    for_each_statement(text, [&](const Statement& statement) { reader.read(statement); });
    return reader.finish(text);
}

} // namespace angara::engine::obj
