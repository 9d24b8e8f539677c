#include "unit/property/reach.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <stdexcept>

#include "controller/attributes.h"
#include "controller/compiled_scene.h"
#include "controller/special_leaves.h"
#include "shared/graph.h"
#include "shared/lamp_tables.h"
#include "shared/object_info.h"
#include "shared/texels.h"
#include "shared/volume.h"

namespace angara::test {
namespace {

using namespace engine;

void expect(bool holds, const char* what) {
    if (!holds) throw std::logic_error{fmt::format("a kernel could go astray at {}", what)};
}

class Reach {
public:
    explicit Reach(const CompiledScene& scene) : scene_(scene), layout_(scene.layout) {}

    void check() {
        for (const Segments& segments : scene_.buffers) {
            std::uint64_t end = 0;
            for (const Segment& segment : segments) {
                const std::uint64_t start = segment.offset * Arena::unit;
                if (segment.size() == 0) continue;
                expect(start >= end, "segments that overlap");
                end = start + segment.size();
            }
        }
        if (layout_.geometry.root != BVH_NOTHING) subtree(layout_.geometry.root, WORLD_INSTANCE, 0);
        solid(NO_SOLID);
        for (const std::uint32_t pair : layout_.camera.solids) {
            solid(pair & MAX_SOLIDS);
            solid(pair >> 16);
        }
        lights();
        sky();
        volumes();
    }

private:
    /// `count` values from the `first` of the array at `offset`. They must lie within one segment.
    template <typename T>
    std::span<const T> read(const char* what, SceneBuffer buffer, std::uint64_t offset, std::uint64_t first,
                            std::uint64_t count) const {
        const std::uint64_t begin = offset * Arena::unit + first * sizeof(T);
        for (const Segment& segment : scene_.buffers.at(static_cast<std::size_t>(buffer))) {
            const std::uint64_t start = segment.offset * Arena::unit;
            const std::span<const std::byte> bytes = segment.arena->bytes();
            if (begin >= start && begin + count * sizeof(T) <= start + bytes.size())
                return {reinterpret_cast<const T*>(bytes.data() + (begin - start)), count};
        }
        expect(count == 0, what);
        return {};
    }

    template <typename T>
    const T& at(const char* what, SceneBuffer buffer, std::uint64_t offset, std::uint64_t index = 0) const {
        return read<T>(what, buffer, offset, index, 1).front();
    }

    void volumes() const {
        const gpu::VolumeLayout& own = layout_.volumes;
        const auto nodes =
            read<gpu::VolumeNode>("the volumes' tree", SceneBuffer::lookup, own.nodes, 0, own.node_count);
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            expect(nodes[i].skip > i, "a node of volumes that leads back");
            if (nodes[i].volume == NO_INDEX) continue;
            const auto& volume = at<gpu::VolumeRecord>("a volume", SceneBuffer::lookup, own.records, nodes[i].volume);
            at<gpu::Surface>("a volume's surface", SceneBuffer::objects, layout_.geometry.surfaces, volume.surface);
            expect(volume.density != NO_INDEX && std::isfinite(volume.to_bound), "a volume's density");
            for (const std::uint32_t offset : {volume.density, volume.glow}) field(volume, offset);
            for (const gpu::VolumeInput& input :
                 {volume.color, volume.absorption_color, volume.anisotropy, volume.emission}) {
                for (const std::uint32_t offset : input.fields) field(volume, offset);
            }
        }
    }

    void field(const gpu::VolumeRecord& volume, std::uint64_t offset) const {
        if (offset == NO_INDEX) return;
        const std::uint64_t count = std::uint64_t{volume.cells[0]} * volume.cells[1] * volume.cells[2];
        for (const gpu::VolumeCell& cell : read<gpu::VolumeCell>("a field", SceneBuffer::lookup, offset, 0, count)) {
            expect(std::isfinite(cell.high - cell.low), "a cell that is not finite");
            if (cell.low != cell.high)
                read<std::uint16_t>("a cell's voxels", SceneBuffer::lookup, offset + cell.voxels, 0, CELL_VOXELS);
        }
    }

    const gpu::Instance& instance_at(std::uint32_t index) const {
        return at<gpu::Instance>("an instance", SceneBuffer::objects, layout_.geometry.instances, index);
    }

    /// `pushed` is the most that can be on traversal's stack on the way here.
    void subtree(std::uint32_t reference, std::uint32_t instance, int pushed) {
        // Leaving an instance takes one entry.
        expect(pushed <= BVH_TOP_STACK + 1 + BVH_MESH_STACK, "the depth of the BVH");
        expect(reference != BVH_NOTHING, "a missing child");
        if (reference >= BVH_INSTANCE) {
            expect(instance == WORLD_INSTANCE, "an instance within an instance");
            subtree(instance_at(reference - BVH_INSTANCE).root, reference - BVH_INSTANCE, pushed + 1);
        } else if (reference >= BVH_LEAF) {
            leaf(reference - BVH_LEAF, instance);
        } else {
            const auto& node = at<gpu::BvhNode>("a BVH node", SceneBuffer::geometry, block_offset(reference));
            const bool is_oriented = std::signbit(node.axes[0].cell);
            expect(!is_oriented || scene_.has_curves, "an oriented node");
            for (const gpu::BvhAxis& axis : node.axes)
                expect(std::isfinite(axis.origin + (is_oriented ? 0 : axis.cell)), "a box that is not finite");
            // Traversal takes the first two for granted.
            const int count = std::max(2, BVH_WIDTH - static_cast<int>(std::ranges::count(node.children, BVH_NOTHING)));
            for (int i = 0; i < count; ++i) subtree(node.children[i], instance, pushed + count - 1);
        }
    }

    void leaf(std::uint32_t block, std::uint32_t instance) {
        const std::uint32_t first_surface = instance == WORLD_INSTANCE ? 0 : instance_at(instance).first_surface;
        for (;; ++block) {
            const auto& pair = at<gpu::TrianglePair>("a leaf", SceneBuffer::geometry, block_offset(block));
            read<LeafBlock>("a leaf's keys", SceneBuffer::geometry, block_offset(block), 0, block_count(pair));
            expect(!is_round(pair) || scene_.has_curves, "a round leaf");
            for (std::uint32_t i = 0; i < (is_round(pair) ? 1 : triangle_count(pair)); ++i)
                triangle(first_surface + pair.part, pair.triangles[i]);
            if ((pair.flags & PAIR_LAST) != 0) return;
        }
    }

    void triangle(std::uint32_t surface_index, std::uint32_t index) {
        const auto& surface =
            at<gpu::Surface>("a surface", SceneBuffer::objects, layout_.geometry.surfaces, surface_index);
        const std::uint32_t own = index - surface.first_triangle;
        const std::size_t words = attribute_words(surface.flags);
        read<std::uint32_t>("a triangle's attributes", SceneBuffer::geometry, block_offset(surface.attributes),
                            own * words, (surface.flags & SURFACE_CURVES) != 0 ? 2 * words : words);
        expect(surface.object < scene_.objects.size(), "an object's identity");

        material(surface.material);
        if (scene_.graphs.any())
            read<gpu::float4>("an object's space", SceneBuffer::objects, surface.to_object, 0,
                              OBJECT_INFO_OFFSET + sizeof(gpu::ObjectInfo) / sizeof(gpu::float4));
        if (surface.first_emitter != NO_INDEX) emitter(surface.first_emitter + own);
    }

    /// Returns how many outputs it has.
    std::uint32_t graph(std::uint32_t offset) {
        if (offset == NO_INDEX) return 0;
        const auto& header = at<gpu::GraphHeader>("a graph", SceneBuffer::materials, offset);
        const std::uint32_t registers =
            scene_.graphs.level == GraphLevel::most_registers ? MOST_GRAPH_REGISTERS : FEW_GRAPH_REGISTERS;
        std::set<std::uint32_t> written;
        std::uint32_t outputs = 0;
        for (const auto& step :
             read<gpu::Instruction>("instructions", SceneBuffer::materials, offset + 1, 0, header.instruction_count)) {
            for (const std::uint32_t operand : std::span{step.operands}.first(step.operand_count)) {
                const bool is_constant = operand >= OPERAND_CONSTANT;
                expect(is_constant ? operand - OPERAND_CONSTANT < header.tables - header.constants
                                   : written.contains(operand),
                       "an operand");
            }
            expect(step.result < registers, "a register");
            written.insert(step.result);
            if (step.output != NO_OUTPUT) expect(step.output == outputs++, "an output");
        }
        return outputs;
    }

    void material(std::uint32_t offset) {
        const auto& record = at<gpu::MaterialRecord>("a material", SceneBuffer::materials, offset);
        if (!materials_.insert(offset).second) return;
        expect(record.index < scene_.materials.size(), "a material's identity");
        if ((record.flags & MATERIAL_EMITS) != 0) group(record.light_group);
        solid(record.solid);

        std::uint32_t graphs = (record.flags & MATERIAL_TINTS) != 0 ? 1 : 0;
        for (const auto& binding :
             read<gpu::InputBinding>("bindings", SceneBuffer::materials, record.bindings, 0, record.binding_count)) {
            if (binding.source == SOURCE_GRAPH) {
                ++graphs;
            } else {
                texture(binding.texture);
            }
        }
        expect(graphs == graph(record.graph) && graphs <= scene_.graphs.outputs, "the pool's graph values");
        expect(graph(record.opacity_graph) <= (scene_.graphs.on_opacity ? 1 : 0), "an opacity's graph");
        expect(graph(record.emission_graph) <= (scene_.graphs.on_emission ? 1 : 0), "an emission's graph");
        for (const std::uint32_t own : {record.opacity_binding, record.emission_binding}) {
            if (own != NO_INDEX) texture(at<gpu::InputBinding>("a binding", SceneBuffer::materials, own).texture);
        }
    }

    void texture(const gpu::TextureRecord& record) const {
        constexpr std::array<std::uint64_t, 4> sample_bytes{1, 2, 2, 4};
        const std::uint64_t bytes =
            (sample_bytes.at(record.mode >> TEXTURE_SAMPLES & 3) << (record.mode >> TEXTURE_CHANNELS & 3)) *
            record.width * record.height;
        const auto buffer = static_cast<std::uint32_t>(SceneBuffer::texels0) + (record.mode >> TEXTURE_BUFFER & 3);
        expect(bytes > 0, "an empty texture");
        const auto holds_them = [&](const Segment& segment) {
            return segment.offset == record.texels && segment.size() >= bytes;
        };
        expect(std::ranges::any_of(scene_.buffers.at(buffer), holds_them), "texels");
    }

    void solid(std::uint32_t index) const {
        at<gpu::SolidRecord>("a solid", SceneBuffer::materials, layout_.materials.solids, index);
    }

    void group(std::uint32_t index) const {
        expect(index < std::max<std::size_t>(scene_.light_groups.size(), 1), "a light group");
    }

    const gpu::TriangleLight& emitter(std::uint32_t index) const {
        return at<gpu::TriangleLight>("an emissive triangle", SceneBuffer::lights, layout_.lights.triangles, index);
    }

    void lights() {
        const gpu::LightLayout& layout = layout_.lights;
        group(layout.sky_group);
        for (const auto& sun : read<gpu::SunLight>("suns", SceneBuffer::lights, layout.suns, 0, layout.sun_count))
            group(sun.group);
        if (layout.node_count > 0) light_node(0, 1);
    }

    void light_node(std::uint32_t index, int depth) {
        expect(depth <= LIGHT_TREE_MAX_DEPTH, "the depth of the light tree");
        const auto& node = at<gpu::LightNode>("a light node", SceneBuffer::lights, layout_.lights.nodes, index);
        light_branch(node.left_link, node.flags, depth);
        // Beside a lone light there is nothing, which weighs nothing.
        if (node.right.centre.w != 0) light_branch(node.right_link, node.flags >> 16, depth);
    }

    void lamp(const gpu::Lamp& record) const {
        group(record.group);
        if (record.profile != NO_INDEX) {
            const auto& profile = at<gpu::LampProfile>("a profile", SceneBuffer::lights, record.profile, 0);
            expect(profile.polar_count >= 2 && profile.longitude_count >= 2, "a profile's number of angles");
            read<float>("a profile's angles", SceneBuffer::lights, profile.angles, 0,
                        profile.polar_count + profile.longitude_count);
            read<float>("a profile's values", SceneBuffer::lights, profile.values, 0,
                        std::size_t{profile.polar_count} * profile.longitude_count);
        }
        if (record.image != NO_INDEX) {
            const auto& image = at<gpu::LampImage>("a lamp's image", SceneBuffer::lights, record.image, 0);
            read<std::uint64_t>("a lamp's texels", SceneBuffer::lights, image.texels, 0,
                                std::size_t{image.width} * image.height);
        }
    }

    void light_branch(std::uint32_t link, std::uint32_t flags, int depth) {
        if ((flags & CLUSTER_LAMP) != 0) {
            lamp(at<gpu::Lamp>("a lamp", SceneBuffer::lights, layout_.lights.lamps, link));
        } else if ((flags & CLUSTER_TRIANGLE) != 0) {
            triangle(emitter(link).instance & ~EMITTER_SWAPPED, emitter(link).triangle);
        } else {
            light_node(link, depth + 1);
        }
    }

    void sky() const {
        const gpu::SkyLayout& layout = layout_.sky;
        read<std::uint64_t>("the sky's texels", SceneBuffer::sky, layout.texels, 0,
                            std::uint64_t{layout.width} * layout.height);
        if (!(layout.irradiance > 0)) return;
        expect(layout.width > 0, "a sampled sky without a map");
        cell_table(layout.rows, 1);
        cell_table(layout.columns, layout.rows.count);
    }

    void cell_table(const gpu::CellTable& table, std::uint64_t rows) const {
        expect(table.count > 0 && table.guide_size > 0, "an empty distribution");
        read<float>("a distribution", SceneBuffer::sky, table.cdf, 0, rows * (table.count + 1));
        const auto guide = read<std::uint32_t>("a guide", SceneBuffer::sky, table.guide, 0, rows * table.guide_size);
        const auto is_inside = [&](std::uint32_t word) { return std::max(word & 0xffffU, word >> 16) < table.count; };
        expect(std::all_of(guide.begin(), guide.end(), is_inside), "a guide's cells");
    }

    const CompiledScene& scene_;
    const gpu::SceneLayout& layout_;
    std::set<std::uint32_t> materials_;
};

} // namespace

void check_reach(const CompiledScene& scene) { Reach{scene}.check(); }

} // namespace angara::test
