#include "import/gltf/draco.h"

#include <draco/compression/mesh/mesh_edgebreaker_decoder.h>
#include <draco/compression/mesh/mesh_sequential_decoder.h>
#include <draco/core/varint_decoding.h>

namespace angara::engine::gltf {
namespace {

/// Draco allocates whatever a stream asks for, so this looks at the sizes first.
template <typename Decoder>
class BoundedDecoder final : public Decoder {
public:
    explicit BoundedDecoder(const Document& document) : document_(document) {}

private:
    bool DecodeConnectivity() override {
        // Both methods start with their counts of vertices and of faces.
        constexpr std::size_t table_bytes = 64;
        draco::DecoderBuffer ahead = *this->buffer();
        std::uint32_t first = 0, second = 0;
        if (!draco::DecodeVarint(&first, &ahead) || !draco::DecodeVarint(&second, &ahead)) return false;
        document_.reserve(std::uint64_t{first} + second, table_bytes);
        return Decoder::DecodeConnectivity();
    }

    bool DecodeAllAttributes() override {
        const draco::PointCloud& cloud = *this->point_cloud();
        for (int i = 0; i < cloud.num_attributes(); ++i) {
            // Each is held quantised, and again as values.
            document_.reserve(cloud.num_points(), 2 * sizeof(float) * cloud.attribute(i)->num_components());
        }
        return Decoder::DecodeAllAttributes();
    }

    const Document& document_;
};

void decode(const Document& document, const Json& extension, draco::Mesh& mesh) {
    const std::string_view bytes = document.view(extension["bufferView"]).bytes;
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    draco::DecoderBuffer ahead = buffer;
    draco::DracoHeader header{};
    draco::Status status = draco::PointCloudDecoder::DecodeHeader(&ahead, &header);
    if (status.ok()) {
        if (header.version_major != 2 || header.version_minor != 2 || header.encoder_type != draco::TRIANGULAR_MESH) {
            extension.refuse("the compressed data is not a mesh in Draco's format 2.2, as glTF requires");
        }
        const draco::DecoderOptions options;
        status = header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING
                     ? BoundedDecoder<draco::MeshEdgebreakerDecoder>{document}.Decode(options, &buffer, &mesh)
                     : BoundedDecoder<draco::MeshSequentialDecoder>{document}.Decode(options, &buffer, &mesh);
    }
    if (!status.ok()) extension.refuse("the compressed data is damaged: " + status.error_msg_string());
}

DracoAttribute unpack(const Document& document, const draco::Mesh& mesh, const Json& id, const Json& accessor) {
    const draco::PointAttribute* attribute =
        mesh.GetAttributeByUniqueId(id.integer(0, std::numeric_limits<std::uint32_t>::max()));
    if (!attribute) id.refuse("the compressed data has no such attribute");
    if (attribute->num_components() != component_count(accessor)) {
        id.refuse("the compressed attribute does not match its accessor");
    }
    const std::size_t stride = attribute->byte_stride();
    document.reserve(mesh.num_points(), stride);
    DracoAttribute unpacked{std::string(mesh.num_points() * stride, '\0'), mesh.num_points()};
    if (attribute->data_type() != draco::DT_FLOAT32) {
        if (attribute->data_type() > draco::DT_UINT32)
            id.refuse("the compressed attribute has a type that glTF has not");
        // Both number their types from the signed byte to the unsigned int in the same order.
        const int place = attribute->data_type() - draco::DT_INT8;
        unpacked.type = static_cast<ComponentType>(static_cast<int>(ComponentType::int8) + place);
    }
    for (std::uint32_t i = 0; i < mesh.num_points(); ++i) {
        const draco::AttributeValueIndex value = attribute->mapped_index(draco::PointIndex{i});
        if (value.value() >= attribute->size()) id.refuse("the compressed data is damaged");
        attribute->GetValue(value, &unpacked.bytes[i * stride]);
    }
    return unpacked;
}

} // namespace

std::optional<DracoMesh> decode_draco(const Document& document, const Json& primitive) {
    const Json extension = primitive["extensions"]["KHR_draco_mesh_compression"];
    if (!extension) return std::nullopt;
    draco::Mesh mesh;
    decode(document, extension, mesh);

    DracoMesh unpacked;
    unpacked.triangles.reserve(mesh.num_faces());
    for (std::uint32_t i = 0; i < mesh.num_faces(); ++i) {
        const draco::Mesh::Face& face = mesh.face(draco::FaceIndex{i});
        unpacked.triangles.emplace_back(face[0].value(), face[1].value(), face[2].value());
    }
    for (const Json& id : extension["attributes"].members()) {
        const Json reference = primitive["attributes"][id.key()];
        if (reference)
            unpacked.attributes[id.key()] = unpack(document, mesh, id, document.item("accessors", reference));
    }
    return unpacked;
}

} // namespace angara::engine::gltf
