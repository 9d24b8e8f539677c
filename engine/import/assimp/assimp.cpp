#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include <assimp/Importer.hpp>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <glm/gtc/type_ptr.hpp>

#include "image/letter_case.h"
#include "import/assimp/material.h"
#include "import/classic_material.h"
#include "import/formats.h"
#include "import/orientation.h"
#include "import/repair.h"

namespace angara::engine {
namespace assimp {
namespace {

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

dmat4 root_transform(const aiScene& file, const std::string& extension) {
    if (extension == ".fbx" && file.mMetaData) return fbx_to_world(*file.mMetaData);
    // Z is up in 3MF, and the default unit is the millimetre.
    constexpr double mm = 0.001;
    if (extension == ".3mf") return {mm, 0, 0, 0, 0, 0, -mm, 0, 0, mm, 0, 0, 0, 0, 0, 1};
    // Assimp has put a DAE file's unit and up axis here.
    return to_matrix(file.mRootNode->mTransformation);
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
            geometry.colors.emplace_back(srgb_to_linear(color.r), srgb_to_linear(color.g), srgb_to_linear(color.b), 1);
        }
    }
    for (const aiFace& face : std::span{mesh.mFaces, mesh.mNumFaces}) {
        if (face.mNumIndices == 3) geometry.triangles.push_back(glm::make_vec3(face.mIndices));
    }
    repair(geometry);
    return geometry;
}

Camera read_camera(const aiCamera& given) {
    Camera camera{given.mName.C_Str()};
    if (given.mAspect > 0) camera.aspect = given.mAspect;
    const float aspect = camera.aspect.value_or(1);
    if (given.mOrthographicWidth > 0) {
        camera.projection = Projection::orthographic;
        camera.height = 2 * given.mOrthographicWidth / aspect;
    } else if (const float slope = std::tan(given.mHorizontalFOV / 2); slope > 0) {
        // Documented as half the angle, but the FBX and DAE readers give the whole.
        camera.fov = 2 * std::atan(slope / aspect);
    }
    return camera;
}

std::optional<Light> read_light(const aiLight& given) {
    Light light{given.mName.C_Str()};
    light.emission = glm::max(vec3{given.mColorDiffuse.r, given.mColorDiffuse.g, given.mColorDiffuse.b}, 0.0f);
    if (given.mType == aiLightSource_DIRECTIONAL) {
        light.type = LightType::sun;
    } else if (given.mType == aiLightSource_SPOT) {
        light.type = LightType::spot;
        light.outer_angle = std::clamp(given.mAngleOuterCone / 2, 0.0f, glm::half_pi<float>());
        light.inner_angle = std::clamp(given.mAngleInnerCone / 2, 0.0f, light.outer_angle);
    } else if (given.mType != aiLightSource_POINT) {
        return std::nullopt;
    }
    return light;
}

class SceneReader {
public:
    SceneReader(const aiScene& file, SourceFile& source, std::string extension)
        : file_(file), source_(source), extension_(std::move(extension)), bitmaps_(source) {}

    Scene read() {
        read_nodes();
        read_cameras_and_lights();
        if (file_.HasAnimations()) source_.ignore("animations");
        bitmaps_.finish(scene_);
        for (Material& material : scene_.materials) infer_texture_parts(material);
        return std::move(scene_);
    }

private:
    void read_nodes() {
        std::vector<std::pair<const aiNode*, std::optional<std::uint32_t>>> pending{{file_.mRootNode, std::nullopt}};
        while (!pending.empty()) {
            const auto [given, parent] = pending.back();
            pending.pop_back();
            const auto index = static_cast<std::uint32_t>(scene_.nodes.size());
            Node node{given->mName.C_Str(), parent,
                      parent ? to_matrix(given->mTransformation) : root_transform(file_, extension_)};
            if (given->mNumMeshes > 0) node.mesh = add_mesh({given->mMeshes, given->mMeshes + given->mNumMeshes});
            nodes_by_name_.try_emplace(node.name, index);
            scene_.nodes.push_back(std::move(node));
            for (unsigned i = given->mNumChildren; i-- > 0;) pending.emplace_back(given->mChildren[i], index);
        }
    }

    /// What Assimp calls a mesh is a part.
    std::uint32_t add_mesh(const std::vector<unsigned>& parts) {
        const auto [entry, is_new] = meshes_.try_emplace(parts, scene_.meshes.size());
        if (!is_new) return entry->second;
        Mesh mesh{file_.mMeshes[parts[0]]->mName.C_Str()};
        for (const unsigned part : parts) {
            const aiMesh& given = *file_.mMeshes[part];
            auto& geometry = geometries_[part];
            // An STL file's normals only repeat its winding, and are often wrong.
            if (!geometry) geometry = std::make_shared<Geometry>(read_geometry(given, extension_ != ".stl"));
            if (geometry->triangles.empty() || geometry->triangles.size() < given.mNumFaces)
                source_.ignore("points and lines");
            if (!geometry->triangles.empty()) mesh.parts.push_back({geometry, add_material(given.mMaterialIndex)});
        }
        scene_.meshes.push_back(std::move(mesh));
        return entry->second;
    }

    std::optional<std::uint32_t> add_material(unsigned index) {
        const auto [entry, is_new] = materials_.try_emplace(index);
        if (!is_new || index >= file_.mNumMaterials) return entry->second;
        if (auto material = read_material(file_, *file_.mMaterials[index], bitmaps_)) {
            entry->second = scene_.materials.size();
            scene_.materials.push_back(std::move(*material));
        }
        return entry->second;
    }

    /// Assimp ties a camera or light to the node of its name, and gives it a frame of its own there.
    Node& attach(const aiString& name, const aiVector3D& position, const aiVector3D& forward, const aiVector3D& up) {
        const auto owner = nodes_by_name_.find(name.C_Str());
        const std::uint32_t parent = owner != nodes_by_name_.end() ? owner->second : 0;
        return scene_.nodes.emplace_back(
            Node{name.C_Str(), parent, facing(to_vec3(position), to_vec3(forward), to_vec3(up))});
    }

    void read_cameras_and_lights() {
        for (const aiCamera* camera : std::span{file_.mCameras, file_.mNumCameras}) {
            attach(camera->mName, camera->mPosition, camera->mLookAt, camera->mUp).camera = scene_.cameras.size();
            scene_.cameras.push_back(read_camera(*camera));
        }
        for (const aiLight* given : std::span{file_.mLights, file_.mNumLights}) {
            if (const auto light = read_light(*given)) {
                attach(given->mName, given->mPosition, given->mDirection, given->mUp).light = scene_.lights.size();
                scene_.lights.push_back(*light);
            } else {
                source_.ignore("ambient and area lights");
            }
        }
    }

    const aiScene& file_;
    SourceFile& source_;
    std::string extension_;
    BitmapLoader bitmaps_;
    Scene scene_;
    std::map<std::string, std::uint32_t> nodes_by_name_;
    std::map<std::vector<unsigned>, std::uint32_t> meshes_;
    std::map<unsigned, std::shared_ptr<const Geometry>> geometries_;
    std::map<unsigned, std::optional<std::uint32_t>> materials_;
};

} // namespace
} // namespace assimp

Scene read_with_assimp(SourceFile& source) {
    Assimp::Importer importer;
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
    const aiScene* file =
        importer.ReadFile(source.path().string(), aiProcess_ValidateDataStructure | aiProcess_Triangulate);
    if (!file || !file->mRootNode) fail(ErrorKind::input, "cannot read it: {:.300}", importer.GetErrorString());
    return assimp::SceneReader{*file, source, lower_case(source.path().extension().string())}.read();
}

} // namespace angara::engine
