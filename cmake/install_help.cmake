# Runs during `cmake --install`: has a program write its manual page and its completion, and installs them.
function(angara_install_help program manual_folder data_folder)
    cmake_path(GET program FILENAME name)
    set(man ${manual_folder}/man1/${name}.1)
    set(bash ${data_folder}/bash-completion/completions/${name})
    set(zsh ${data_folder}/zsh/site-functions/_${name})
    # Debian's zsh looks in site-functions only under /usr/local.
    if(CMAKE_INSTALL_PREFIX MATCHES "/usr/?$" AND EXISTS /etc/debian_version)
        set(zsh ${data_folder}/zsh/vendor-completions/_${name})
    endif()

    foreach(kind man bash zsh)
        cmake_path(ABSOLUTE_PATH ${kind} BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}/" OUTPUT_VARIABLE path)
        cmake_path(GET path PARENT_PATH folder)
        file(INSTALL DESTINATION "${folder}" TYPE DIRECTORY MESSAGE_NEVER FILES "")
        message(STATUS "Installing: $ENV{DESTDIR}${path}")
        execute_process(COMMAND "${program}" --generate ${kind} OUTPUT_FILE "$ENV{DESTDIR}${path}"
            COMMAND_ERROR_IS_FATAL ANY)
        file(CHMOD "$ENV{DESTDIR}${path}" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
        list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${path}")
    endforeach()
    set(CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_MANIFEST_FILES}" PARENT_SCOPE)
endfunction()
