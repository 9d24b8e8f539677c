#include "import/gltf/compression.h"

#include <cstring>

#include <draco/compression/decode.h>
#include <meshoptimizer.h>
#include <tbb/parallel_for.h>

namespace angara::engine::gltf {
namespace {

using Bytes = std::vector<unsigned char>;

tinygltf::BufferView add_buffer(tinygltf::Model& model, Bytes bytes) {
    tinygltf::BufferView view;
    view.buffer = static_cast<int>(model.buffers.size());
    view.byteLength = bytes.size();
    model.buffers.emplace_back().data = std::move(bytes);
    return view;
}

void apply_meshopt_filter(const Json& filter, Bytes& bytes, std::size_t count, std::size_t stride) {
    const std::string name = filter.text("NONE");
    if (name == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
        meshopt_decodeFilterOct(bytes.data(), count, stride);
    } else if (name == "QUATERNION" && stride == 8) {
        meshopt_decodeFilterQuat(bytes.data(), count, stride);
    } else if (name == "EXPONENTIAL" && stride % 4 == 0) {
        meshopt_decodeFilterExp(bytes.data(), count, stride);
    } else if (name != "NONE") {
        filter.refuse(fmt::format("there is no filter {} for a stride of {}", name, stride));
    }
}

Bytes decode_meshopt(const tinygltf::Model& model, const Json& view) {
    const std::string_view input = buffer_bytes(model, whole_number(view["buffer"]),
                                                whole_number(view["byteOffset"], 0), whole_number(view["byteLength"]));
    const std::size_t count = whole_number(view["count"]), stride = view["byteStride"].integer(2, 256);
    // At best, two bits stand for sixteen bytes.
    constexpr std::size_t best_ratio = 64;
    if (count * stride > input.size() * best_ratio) view.refuse("its count is more than its bytes can hold");

    // The library asserts these conditions.
    const std::string mode = view["mode"].text();
    const bool holds_indices = stride == 2 || stride == 4;
    decltype(&meshopt_decodeVertexBuffer) decode = nullptr;
    if (mode == "ATTRIBUTES" && stride % 4 == 0) decode = meshopt_decodeVertexBuffer;
    if (mode == "TRIANGLES" && holds_indices && count % 3 == 0) decode = meshopt_decodeIndexBuffer;
    if (mode == "INDICES" && holds_indices) decode = meshopt_decodeIndexSequence;
    if (!decode) view.refuse(fmt::format("there is no mode {} for {} elements of {} bytes", mode, count, stride));

    Bytes bytes(count * stride);
    if (decode(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(input.data()), input.size()) != 0) {
        view.refuse("the compressed data is damaged");
    }
    apply_meshopt_filter(view["filter"], bytes, count, stride);
    return bytes;
}

void decompress_views(Document& document) {
    const Json views = document.json["bufferViews"];
    for (int i = 0; i < static_cast<int>(views.size()); ++i) {
        const Json extension = views.element(i)["extensions"][meshopt_extension];
        if (!extension) continue;
        tinygltf::BufferView& view = item(document.model.bufferViews, i, "buffer view");
        const std::size_t stride = view.byteStride;
        view = add_buffer(document.model, decode_meshopt(document.model, extension));
        view.byteStride = stride;
    }
}

struct DracoPrimitive {
    tinygltf::Primitive* primitive;
    Json extension;
    std::unique_ptr<draco::Mesh> mesh;
};

std::unique_ptr<draco::Mesh> decode_draco(const tinygltf::Model& model, const Json& extension) {
    const std::string_view bytes = view_bytes(model, whole_number(extension["bufferView"]));
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    auto mesh = draco::Decoder{}.DecodeMeshFromBuffer(&buffer);
    if (!mesh.ok()) extension.refuse("the compressed data is damaged: " + mesh.status().error_msg_string());
    return std::move(mesh).value();
}

int add_accessor(tinygltf::Model& model, tinygltf::Accessor accessor, Bytes bytes, std::size_t count) {
    accessor.bufferView = static_cast<int>(model.bufferViews.size());
    accessor.byteOffset = 0;
    accessor.count = count;
    model.bufferViews.push_back(add_buffer(model, std::move(bytes)));
    model.accessors.push_back(std::move(accessor));
    return static_cast<int>(model.accessors.size()) - 1;
}

int add_indices(tinygltf::Model& model, const draco::Mesh& mesh) {
    constexpr std::size_t face_size = 3 * sizeof(std::uint32_t);
    Bytes bytes(mesh.num_faces() * face_size);
    for (std::uint32_t i = 0; i < mesh.num_faces(); ++i) {
        const draco::Mesh::Face& face = mesh.face(draco::FaceIndex{i});
        const uvec3 indices{face[0].value(), face[1].value(), face[2].value()};
        std::memcpy(&bytes[i * face_size], &indices, face_size);
    }
    tinygltf::Accessor accessor;
    accessor.type = TINYGLTF_TYPE_SCALAR;
    accessor.componentType = TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
    return add_accessor(model, accessor, std::move(bytes), std::size_t{3} * mesh.num_faces());
}

int add_attribute(tinygltf::Model& model, const draco::Mesh& mesh, const Json& id, tinygltf::Accessor accessor) {
    const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(whole_number(id));
    if (!attribute) id.refuse("the compressed data has no such attribute");
    // Both number their types from the signed byte to the unsigned int in the same order.
    if (attribute->data_type() == draco::DT_FLOAT32) {
        accessor.componentType = TINYGLTF_COMPONENT_TYPE_FLOAT;
    } else if (attribute->data_type() <= draco::DT_UINT32) {
        accessor.componentType = TINYGLTF_COMPONENT_TYPE_BYTE + attribute->data_type() - draco::DT_INT8;
    } else {
        id.refuse("the compressed attribute has a type that glTF does not");
    }
    if (attribute->num_components() != tinygltf::GetNumComponentsInType(accessor.type)) {
        id.refuse("the compressed attribute does not match its accessor");
    }
    const std::size_t stride = attribute->byte_stride();
    Bytes bytes(mesh.num_points() * stride);
    for (std::uint32_t i = 0; i < mesh.num_points(); ++i) {
        attribute->GetMappedValue(draco::PointIndex{i}, &bytes[i * stride]);
    }
    return add_accessor(model, std::move(accessor), std::move(bytes), mesh.num_points());
}

void decompress_primitives(Document& document) {
    tinygltf::Model& model = document.model;
    std::vector<DracoPrimitive> jobs;
    for (std::size_t m = 0; m < model.meshes.size(); ++m) {
        const Json primitives = document.json["meshes"].element(m)["primitives"];
        // tinygltf drops a primitive that it cannot parse.
        if (primitives.size() != model.meshes[m].primitives.size()) primitives.refuse("one has no valid attributes");
        for (std::size_t p = 0; p < primitives.size(); ++p) {
            const Json extension = primitives.element(p)["extensions"][draco_extension];
            if (extension) jobs.push_back({&model.meshes[m].primitives[p], extension});
        }
    }
    tbb::parallel_for(std::size_t{0}, jobs.size(),
                      [&](auto i) { jobs[i].mesh = decode_draco(model, jobs[i].extension); });
    for (const DracoPrimitive& job : jobs) {
        job.primitive->mode = TINYGLTF_MODE_TRIANGLES;
        job.primitive->indices = add_indices(model, *job.mesh);
        for (auto& [name, accessor] : job.primitive->attributes) {
            const Json id = job.extension["attributes"][name];
            if (id) accessor = add_attribute(model, *job.mesh, id, item(model.accessors, accessor, "accessor"));
        }
    }
}

} // namespace

void decompress(Document& document) {
    decompress_views(document);
    decompress_primitives(document);
}

} // namespace angara::engine::gltf
