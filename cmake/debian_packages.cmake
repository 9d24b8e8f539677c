# `cpack` makes a Debian package of each component, so that a server needs neither X11, MPI nor OpenImageIO.

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_DIRECTORY ${angara_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_PACKAGE_CONTACT "Built locally" CACHE STRING "The Debian packages' maintainer, as in Name <address>")

# angara_package(COMPONENT NAME DESCRIPTION [FIELD VALUE]...)
# dpkg-shlibdeps adds the shared libraries to DEPENDS.
function(angara_package component name description)
    string(TOUPPER ${component} key)
    set(CPACK_DEBIAN_${key}_PACKAGE_NAME ${name} PARENT_SCOPE)
    set(CPACK_DEBIAN_${key}_DESCRIPTION ${description} PARENT_SCOPE)
    while(ARGN)
        list(POP_FRONT ARGN field value)
        set(CPACK_DEBIAN_${key}_PACKAGE_${field} ${value} PARENT_SCOPE)
    endwhile()
endfunction()

set(driver "pocl-opencl-icd | opencl-icd")
set(same "(= ${angara_VERSION})")
angara_package(cli angara "The angara program, its manual and its examples."
    DEPENDS ${driver} SUGGESTS "angara-oiio, angara-view, angara-mpi, ffmpeg")
angara_package(view angara-view "The viewer: look at a scene while it renders, and edit it."
    DEPENDS "angara ${same}" RECOMMENDS "angara-oiio, fonts-inter")
angara_package(mpi angara-mpi "Rendering on many machines, started by mpirun or srun."
    DEPENDS "angara ${same}" RECOMMENDS openmpi-bin)
angara_package(oiio angara-oiio "The module for TIFF, DDS, WebP and more, and for OpenColorIO."
    ENHANCES "angara, libangara1")
angara_package(library libangara1 "The shared library." SECTION libs DEPENDS ${driver} SUGGESTS angara-oiio)
angara_package(dev libangara-dev "The library's headers and CMake package."
    SECTION libdevel DEPENDS "libangara1 ${same}")
# For packages of programs that use the library. CPack's own way stumbles over the module, which has no version.
file(CONFIGURE OUTPUT debian/shlibs CONTENT "libangara 1 libangara1 (>= ${angara_VERSION})\n")
set(CPACK_DEBIAN_LIBRARY_PACKAGE_CONTROL_EXTRA ${angara_BINARY_DIR}/debian/shlibs)

include(CPack)
