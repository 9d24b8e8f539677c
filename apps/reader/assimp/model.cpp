#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include <assimp/Importer.hpp>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/scene.h>
#include <glm/gtc/constants.hpp>

#include "import/classic_material.h"
#include "import/repair.h"
#include "reader/assimp/reading.h"
#include "scene/orientation.h"
#include "scene/polygon.h"

namespace angara::engine::assimp {
namespace {

unsigned checked(unsigned index, unsigned count, std::string_view kind) {
    if (index >= count) fail(ErrorKind::input, "{} index {} is past its {}", kind, index, count);
    return index;
}

vec3 to_vec3(const aiVector3D& vector) { return {vector.x, vector.y, vector.z}; }

dmat4 to_matrix(const aiMatrix4x4& matrix) {
    dmat4 result{1};
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 4; ++column) result[column][row] = matrix[row][column];
    }
    return result;
}

/// From the axes and the unit that an FBX file states.
dmat4 fbx_to_world(const aiMetadata& metadata) {
    const auto get = [&](const std::string& key, auto value) {
        metadata.Get(key, value);
        return value;
    };
    // Assimp's versions differ in the type.
    const double centimetres = get("UnitScaleFactor", double{get("UnitScaleFactor", 1.0f)});
    dmat4 matrix{0};
    matrix[3][3] = 1;
    int row = 0;
    for (const std::string axis : {"CoordAxis", "UpAxis", "FrontAxis"}) {
        matrix[std::clamp(get(axis, row), 0, 2)][row] = (get(axis + "Sign", 1) < 0 ? -0.01 : 0.01) * centimetres;
        ++row;
    }
    if (glm::determinant(matrix) == 0) fail(ErrorKind::input, "its axes or its unit are not valid");
    return matrix;
}

Geometry read_geometry(const aiMesh& mesh, bool keep_normals) {
    Geometry geometry;
    for (unsigned i = 0; i < mesh.mNumVertices; ++i) {
        geometry.positions.push_back(to_vec3(mesh.mVertices[i]));
        if (keep_normals && mesh.HasNormals()) geometry.normals.push_back(to_vec3(mesh.mNormals[i]));
        for (unsigned set = 0; set < geometry.uvs.size(); ++set) {
            if (mesh.HasTextureCoords(set))
                geometry.uvs.at(set).push_back(flip_v(vec2{to_vec3(mesh.mTextureCoords[set][i])}));
        }
        if (mesh.HasVertexColors(0)) {
            const aiColor4D& color = mesh.mColors[0][i];
            geometry.colors.emplace_back(decode_srgb({color.r, color.g, color.b}), 1);
        }
    }
    // Assimp's own triangulation drops some concave faces.
    std::vector<vec3> points;
    for (const aiFace& face : std::span{mesh.mFaces, mesh.mNumFaces}) {
        if (face.mNumIndices < 3) continue;
        const std::span<const unsigned> corners{face.mIndices, face.mNumIndices};
        points.clear();
        for (const unsigned corner : corners)
            points.push_back(geometry.positions[checked(corner, mesh.mNumVertices, "vertex")]);
        for (const uvec3& t : triangulate(points))
            geometry.triangles.emplace_back(corners[t.x], corners[t.y], corners[t.z]);
    }
    repair(geometry);
    return geometry;
}

Camera read_camera(const aiCamera& given) {
    Camera camera{.name = given.mName.C_Str()};
    if (given.mAspect > 0) camera.aspect = given.mAspect;
    const float aspect = camera.aspect.value_or(1);
    if (given.mOrthographicWidth > 0) {
        camera.projection = Projection::orthographic;
        camera.height = 2 * given.mOrthographicWidth / aspect;
    } else if (const float slope = std::tan(given.mHorizontalFOV / 2); slope > 0) {
        // Documented as half the angle, but the FBX and DAE readers give the whole.
        camera.fov = to_degrees(2 * std::atan(slope / aspect));
    }
    return camera;
}

std::optional<Light> read_light(const aiLight& given) {
    Light light{.name = given.mName.C_Str()};
    set_emission(light, glm::max(vec3{given.mColorDiffuse.r, given.mColorDiffuse.g, given.mColorDiffuse.b}, 0.0f));
    if (given.mType == aiLightSource_DIRECTIONAL) {
        light.type = LightType::sun;
    } else if (given.mType == aiLightSource_SPOT) {
        light.type = LightType::spot;
        const float outer = std::clamp(given.mAngleOuterCone / 2, 0.0f, glm::half_pi<float>());
        light.outer_angle = to_degrees(outer);
        light.inner_angle = to_degrees(std::clamp(given.mAngleInnerCone / 2, 0.0f, outer));
    } else if (given.mType != aiLightSource_POINT) {
        return std::nullopt;
    }
    return light;
}

class ModelReader {
public:
    /// `root` stands for the root node's transform.
    ModelReader(const aiScene& file, Format format, const dmat4& root) : file_(file), format_(format), root_(root) {}

    Model read() {
        read_parts();
        read_nodes();
        read_cameras_and_lights();
        for (const aiTexture* image : std::span{file_.mTextures, file_.mNumTextures}) {
            // A height of 0 marks the bytes of a file, which is how these formats embed.
            model_.images.emplace_back(reinterpret_cast<const char*>(image->pcData),
                                       image->mHeight == 0 ? image->mWidth : 0);
        }
        if (file_.HasAnimations()) model_.ignored.emplace_back("animations");
        return std::move(model_);
    }

private:
    void read_parts() {
        std::map<unsigned, std::optional<std::uint32_t>> materials;
        for (const aiMesh* mesh : std::span{file_.mMeshes, file_.mNumMeshes}) {
            const auto [material, is_new] = materials.try_emplace(mesh->mMaterialIndex);
            if (is_new && mesh->mMaterialIndex < file_.mNumMaterials) {
                if (auto record = read_material(file_, *file_.mMaterials[mesh->mMaterialIndex], format_)) {
                    material->second = model_.materials.size();
                    model_.materials.push_back(std::move(*record));
                }
            }
            // An STL file's normals only repeat its winding, and are often wrong.
            model_.parts.push_back(
                {mesh->mName.C_Str(), read_geometry(*mesh, format_ != Format::stl), material->second});
            const std::span faces{mesh->mFaces, mesh->mNumFaces};
            if (std::ranges::any_of(faces, [](const aiFace& face) { return face.mNumIndices < 3; })) {
                model_.ignored.emplace_back("points and lines");
            }
        }
    }

    /// Assimp's root is left out unless it has a mesh, so that the file's own top-level nodes are the groups.
    void read_nodes() {
        std::vector<std::pair<const aiNode*, std::optional<std::uint32_t>>> pending{{file_.mRootNode, std::nullopt}};
        while (!pending.empty()) {
            const auto [given, parent] = pending.back();
            pending.pop_back();
            std::optional<std::uint32_t> index;
            const bool is_root = given == file_.mRootNode;
            if (!is_root || given->mNumMeshes > 0) {
                index = add_node(given->mName, parent, is_root ? dmat4{1} : to_matrix(given->mTransformation));
                for (const unsigned part : std::span{given->mMeshes, given->mNumMeshes}) {
                    model_.nodes.back().parts.push_back(checked(part, file_.mNumMeshes, "mesh"));
                }
                nodes_by_name_.try_emplace(given->mName.C_Str(), *index);
            }
            for (unsigned i = given->mNumChildren; i-- > 0;) pending.emplace_back(given->mChildren[i], index);
        }
    }

    std::uint32_t add_node(const aiString& name, std::optional<std::uint32_t> parent, const dmat4& transform) {
        model_.nodes.push_back({{name.C_Str(), parent, parent ? transform : root_ * transform}});
        return model_.nodes.size() - 1;
    }

    /// Assimp ties a camera or light to the node of its name, and gives it a frame of its own there.
    Node& attach(const aiString& name, const aiVector3D& position, const aiVector3D& forward, const aiVector3D& up) {
        const auto owner = nodes_by_name_.find(name.C_Str());
        add_node(name, owner != nodes_by_name_.end() ? std::optional{owner->second} : std::nullopt,
                 facing(to_vec3(position), to_vec3(forward), to_vec3(up)));
        return model_.nodes.back().node;
    }

    void read_cameras_and_lights() {
        for (const aiCamera* camera : std::span{file_.mCameras, file_.mNumCameras}) {
            attach(camera->mName, camera->mPosition, camera->mLookAt, camera->mUp).camera = model_.cameras.size();
            model_.cameras.push_back(read_camera(*camera));
        }
        for (const aiLight* given : std::span{file_.mLights, file_.mNumLights}) {
            if (const auto light = read_light(*given)) {
                attach(given->mName, given->mPosition, given->mDirection, given->mUp).light = model_.lights.size();
                model_.lights.push_back(*light);
            } else {
                model_.ignored.emplace_back("ambient and area lights");
            }
        }
    }

    const aiScene& file_;
    Format format_;
    dmat4 root_;
    Model model_;
    std::map<std::string, std::uint32_t> nodes_by_name_;
};

const aiScene& parse(Assimp::Importer& importer, std::string_view bytes, Format format) {
    // Without another file system behind it, this one has no file but the bytes.
    importer.SetIOHandler(
        new Assimp::MemoryIOSystem{reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size(), nullptr});
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
    // Assimp's validation is not asked for: it refuses a whole file over an empty mesh or a flawed animation.
    const std::string extension = extensions.at(static_cast<std::size_t>(format));
    const aiScene* file = importer.ReadFile(AI_MEMORYIO_MAGIC_FILENAME + extension, 0);
    if (file != nullptr && file->mRootNode != nullptr) return *file;

    std::string reason = importer.GetErrorString();
    if (reason.find("bad_alloc") != std::string::npos) throw std::bad_alloc{};
    if (const std::size_t at = reason.find(AI_MEMORYIO_MAGIC_FILENAME); at != std::string::npos) {
        reason.erase(at, AI_MEMORYIO_MAGIC_FILENAME_LENGTH);
    }
    fail(ErrorKind::input, "cannot read it: {}", reason.substr(0, 300));
}

} // namespace

Model read_model(std::string_view bytes, Format format, bool has_scale) {
    const std::optional<double> unit = format == Format::three_mf ? read_3mf_unit(bytes) : std::nullopt;
    Assimp::Importer importer;
    const aiScene& file = parse(importer, bytes, format);

    // Assimp has put a DAE file's unit and up axis into the root.
    dmat4 root = to_matrix(file.mRootNode->mTransformation);
    StatedFrame stated;
    if (format == Format::dae) {
        stated = {bytes.find("<up_axis>") != std::string_view::npos, bytes.find("<unit ") != std::string_view::npos};
    } else if (format == Format::fbx && file.mMetaData != nullptr) {
        root = fbx_to_world(*file.mMetaData);
        stated = {true, true};
    } else if (format == Format::three_mf) {
        // Z is up in 3MF, and the default unit is the millimetre.
        const double s = unit.value_or(has_scale ? 1 : 0.001);
        root = dmat4{glm::dmat3{s, 0, 0, 0, 0, -s, 0, s, 0}};
        stated = {true, unit.has_value()};
    }
    Model model = ModelReader{file, format, root}.read();
    model.stated = stated;
    return model;
}

} // namespace angara::engine::assimp
