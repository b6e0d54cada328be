find_program(KISEKI_GLSLC glslc HINTS $ENV{VULKAN_SDK}/bin REQUIRED)

# kiseki_shaders(TARGET SYMBOL ROOT SHADER...): compiles shaders under ROOT and embeds them in
# TARGET as the ks_shader table SYMBOL. "path+NAME" compiles path with NAME defined.
function(kiseki_shaders target symbol root)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${symbol})
  file(MAKE_DIRECTORY ${folder})
  set(arrays "")
  set(rows "")
  foreach(name IN LISTS ARGN)
    string(MAKE_C_IDENTIFIER ${name} id)
    string(REPLACE "+" ";-D" arguments ${root}/${name})
    list(GET arguments 0 source)
    add_custom_command(OUTPUT ${folder}/${id}.inc
      COMMAND ${KISEKI_GLSLC} --target-env=vulkan1.2 -O -Werror -I ${PROJECT_SOURCE_DIR}/shaders
              -mfmt=c -MD -MF ${folder}/${id}.d -o ${folder}/${id}.inc ${arguments}
      DEPENDS ${source} DEPFILE ${folder}/${id}.d COMMENT "Compiling shader ${name}" VERBATIM)
    target_sources(${target} PRIVATE ${folder}/${id}.inc)
    string(APPEND arrays "static const uint32_t ${id}[] =\n#include \"${id}.inc\"\n;\n")
    string(APPEND rows "    {\"${name}\", ${id}, sizeof ${id}},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${folder}/table.c CONTENT
    "#include \"gpu/gpu.h\"\n${arrays}const ks_shader ${symbol}[] = {\n${rows}    {0},\n};\n")
  target_sources(${target} PRIVATE ${folder}/table.c)
endfunction()
