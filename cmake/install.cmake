# What `cmake --install` puts where. Each component is also a Debian package.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS angara_library EXPORT angara
    LIBRARY COMPONENT library NAMELINK_COMPONENT dev
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY engine/include/angara TYPE INCLUDE COMPONENT dev)
# Every release builds what an earlier one did.
write_basic_package_version_file(angara-config-version.cmake COMPATIBILITY AnyNewerVersion)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/angara)
install(EXPORT angara NAMESPACE angara:: FILE angara-targets.cmake DESTINATION ${config_folder} COMPONENT dev)
install(FILES cmake/angara-config.cmake ${angara_BINARY_DIR}/angara-config-version.cmake
    DESTINATION ${config_folder} COMPONENT dev)

# engine/base/isolated.cpp looks in these places. The library and the programs each have a reader, so that either can be
# installed alone.
install(TARGETS angara_reader angara_vdb DESTINATION ${CMAKE_INSTALL_LIBDIR}/libangara1 COMPONENT library)
if(TARGET angara_oiio)
    # Not the libdir, which differs between systems.
    install(TARGETS angara_oiio LIBRARY DESTINATION lib/angara COMPONENT oiio)
endif()

if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

# A program, with the manual page and the completion that it writes of itself.
function(angara_install_program target component)
    if(NOT TARGET ${target})
        return()
    endif()
    install(TARGETS ${target} COMPONENT ${component})
    if(NOT CMAKE_CROSSCOMPILING)
        install(CODE "
            include([[${angara_SOURCE_DIR}/cmake/install_help.cmake]])
            angara_install_help([[$<TARGET_FILE:${target}>]] [[${CMAKE_INSTALL_MANDIR}]] [[${CMAKE_INSTALL_DATADIR}]])"
            COMPONENT ${component})
    endif()
endfunction()

angara_install_program(angara_cli cli)
install(TARGETS angara_reader angara_vdb DESTINATION lib/angara COMPONENT cli)
angara_install_program(angara_view view)
angara_install_program(angara_mpi mpi)

# Laid out as in the checkout, so that their links hold.
install(FILES README.md TYPE DOC COMPONENT cli)
install(DIRECTORY docs examples scenes TYPE DOC COMPONENT cli USE_SOURCE_PERMISSIONS
    PATTERN regression EXCLUDE PATTERN "build*" EXCLUDE PATTERN __pycache__ EXCLUDE)
install(FILES docs/scene.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/angara COMPONENT cli)

include(cmake/debian_packages.cmake)
