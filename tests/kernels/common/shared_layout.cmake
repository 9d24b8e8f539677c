# Writes shared_layout.inc, which lists every struct of kernels/shared and its fields.

file(GLOB headers RELATIVE ${angara_SOURCE_DIR}/kernels CONFIGURE_DEPENDS ${angara_SOURCE_DIR}/kernels/shared/*.h)
set(includes "")
set(quoted_includes "")
set(entries "")
foreach(header ${headers})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${angara_SOURCE_DIR}/kernels/${header})
    string(APPEND includes "#include \"${header}\"\n")
    string(APPEND quoted_includes " \"#include \\\"${header}\\\"\\n\"")

    file(READ ${angara_SOURCE_DIR}/kernels/${header} text)
    # Without comments, array sizes and macro calls, a field is a word before a comma or a semicolon.
    string(REGEX REPLACE "//[^\n]*|\\[[^]\n]*\\]|[A-Z_]+\\([A-Z_]+\\)" "" text "${text}")
    string(REPLACE ";" "," text "${text}")
    string(REGEX MATCHALL "typedef struct {[^}]*} [A-Za-z]+" structs "${text}")
    foreach(struct ${structs})
        string(REGEX MATCH "[A-Za-z]+$" type "${struct}")
        string(APPEND entries " SIZE(${type})")
        string(REGEX MATCHALL "[a-z_0-9]+," fields "${struct}")
        foreach(field ${fields})
            string(REPLACE "," "" field ${field})
            string(APPEND entries " FIELD(${type}, ${field})")
        endforeach()
    endforeach()
endforeach()

file(CONFIGURE OUTPUT shared_layout.inc @ONLY CONTENT
    "@includes@#define SHARED_INCLUDES@quoted_includes@\n#define SHARED_LAYOUT(SIZE, FIELD)@entries@\n")
