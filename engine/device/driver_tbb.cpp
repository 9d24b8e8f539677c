// The dynamic loader gives a library the first TBB that has the right name, so the driver cannot be opened by itself.
// But all that one dlopen loads shares one search order, and RTLD_DEEPBIND puts that order ahead of the process's. So
// this opens an empty library, made in memory, that needs the driver's TBB by its path and then the driver.
// dlmopen would give the driver a second libc, whose thread-local state is not set up on our threads.
#include "device/driver_tbb.h"

#include <array>
#include <cstddef>
#include <string>

#include <dlfcn.h>
#include <elf.h>
#include <sys/mman.h>
#include <unistd.h>

namespace angara::engine {
namespace {

/// The start of an ELF shared object without code. Its string table follows.
struct EmptyLibrary {
    Elf64_Ehdr header;
    std::array<Elf64_Phdr, 3> segments;
    std::array<Elf64_Dyn, 6> dynamic;
    Elf64_Sym null_symbol;
};

/// For x86-64, the only processor that Intel's runtime serves.
std::string library_that_needs(const std::string& first, const std::string& second) {
    const std::string strings = '\0' + first + '\0' + second + '\0';
    const std::size_t size = sizeof(EmptyLibrary) + strings.size(), dynamic_at = offsetof(EmptyLibrary, dynamic);
    const auto segment = [](Elf64_Word type, std::size_t start, std::size_t bytes, std::size_t alignment) {
        return Elf64_Phdr{type, PF_R | PF_W, start, start, start, bytes, bytes, alignment};
    };
    const EmptyLibrary library{
        .header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
                   .e_type = ET_DYN,
                   .e_machine = EM_X86_64,
                   .e_version = EV_CURRENT,
                   .e_phoff = offsetof(EmptyLibrary, segments),
                   .e_ehsize = sizeof(Elf64_Ehdr),
                   .e_phentsize = sizeof(Elf64_Phdr),
                   .e_phnum = 3},
        // Without the third, the loader would make the process's stacks executable.
        .segments = {segment(PT_LOAD, 0, size, 4096), segment(PT_DYNAMIC, dynamic_at, sizeof(EmptyLibrary::dynamic), 8),
                     segment(PT_GNU_STACK, 0, 0, 16)},
        .dynamic = {{{DT_NEEDED, {1}},
                     {DT_NEEDED, {first.size() + 2}},
                     {DT_STRTAB, {sizeof(EmptyLibrary)}},
                     {DT_STRSZ, {strings.size()}},
                     {DT_SYMTAB, {offsetof(EmptyLibrary, null_symbol)}},
                     {DT_NULL, {0}}}}};
    return std::string{reinterpret_cast<const char*>(&library), sizeof library} + strings;
}

} // namespace

void load_with_own_tbb(const std::filesystem::path& driver) {
    const std::string library = library_that_needs(driver.parent_path() / "libtbb.so.12", driver);
    const int file = ::memfd_create("angara-driver", MFD_CLOEXEC);
    if (file < 0) return;
    const std::string path = "/proc/self/fd/" + std::to_string(file);
    const bool is_loaded = ::write(file, library.data(), library.size()) == std::ssize(library) &&
                           ::dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND) != nullptr;
    // The loader knows the library by that path from now on, so the number must not come to mean another file.
    if (!is_loaded) ::close(file);
}

} // namespace angara::engine
