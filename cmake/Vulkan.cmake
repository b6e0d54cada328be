# Finds Vulkan's headers and volk. Nothing links the loader: it is found at run time.
find_path(KISEKI_VULKAN_INCLUDE vulkan/vulkan_core.h HINTS $ENV{VULKAN_SDK}/include REQUIRED)
find_path(KISEKI_VOLK_INCLUDE volk.c HINTS $ENV{VULKAN_SDK}/include PATH_SUFFIXES volk Volk REQUIRED)

# Gives each of volk's globals a name of ours (see src/gpu/loader.c).
file(STRINGS ${KISEKI_VOLK_INCLUDE}/volk.h lines REGEX "^extern PFN_vk|^[A-Za-z].* volk[A-Za-z]+\\(")
list(TRANSFORM lines REPLACE "^extern PFN_(vk[A-Za-z0-9]+) .*" "#define \\1 ks_\\1\n")
list(TRANSFORM lines REPLACE "^[A-Za-z].* (volk[A-Za-z]+)\\(.*" "#define \\1 ks_\\1\n")
list(FILTER lines INCLUDE REGEX "^#define")
string(JOIN "" names ${lines})
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/volk_names.h CONTENT "${names}")

add_library(kiseki-vulkan INTERFACE)
target_include_directories(kiseki-vulkan SYSTEM INTERFACE
  ${KISEKI_VULKAN_INCLUDE} ${KISEKI_VOLK_INCLUDE} ${PROJECT_BINARY_DIR}/generated)
