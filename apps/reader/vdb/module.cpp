// angara-vdb.so: reads OpenVDB's and NanoVDB's files.
#include <sstream>

#include "reader/vdb/grid_builder.h"

namespace angara::reader {
namespace {

engine::GridFile read_grids(std::string_view bytes, engine::VdbModule::BoxCheck check) {
    const bool is_nano = bytes.starts_with("NanoVDB");
    if (!is_nano && !bytes.starts_with(" BDV")) throw std::runtime_error{"it is neither an OpenVDB nor a NanoVDB file"};
    const std::string start = is_nano ? "not a readable NanoVDB file: " : "not a readable OpenVDB file: ";
    std::istringstream stream{std::string{bytes}};
    try {
        return is_nano ? read_nanovdb(stream, check) : read_openvdb(stream, check);
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const PastLimit&) {
        throw;
    } catch (const std::exception& error) {
        constexpr std::size_t longest = 200;
        if (stream.fail()) throw std::runtime_error{start + "it is cut short, or a length in it is damaged"};
        throw std::runtime_error{start + std::string{error.what()}.substr(0, longest)};
    }
}

} // namespace
} // namespace angara::reader

extern "C"
    [[gnu::visibility("default")]] const angara::engine::VdbModule angara_vdb_module_1{angara::reader::read_grids};
