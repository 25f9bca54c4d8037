# zermelo_bitcode(TARGET SOURCE TEMPLATE) compiles SOURCE to LLVM bitcode, and adds to TARGET the
# source that EmbedBitcode.cmake makes of that and TEMPLATE.

find_program(LLVM_CONFIG llvm-config-19 REQUIRED)
execute_process(COMMAND ${LLVM_CONFIG} --bindir OUTPUT_VARIABLE LLVM_PROGRAMS
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_program(LLVM_CLANG clang++ PATHS ${LLVM_PROGRAMS} NO_DEFAULT_PATH REQUIRED)
find_program(LLVM_NM llvm-nm PATHS ${LLVM_PROGRAMS} NO_DEFAULT_PATH REQUIRED)

function(zermelo_bitcode target source template)
  set(bitcode ${CMAKE_CURRENT_BINARY_DIR}/runtime.bc)
  set(embedded ${CMAKE_CURRENT_BINARY_DIR}/bitcode.cc)
  # Everything is inlined here, once, but loops stay rolled, which keeps the JIT quick.
  add_custom_command(
    OUTPUT ${bitcode} DEPENDS ${source} DEPFILE ${bitcode}.d VERBATIM
    COMMAND ${LLVM_CLANG} -std=c++20 -O2 -DNDEBUG -DZERMELO_BITCODE -I${PROJECT_SOURCE_DIR}
            -Wall -Wextra -Wno-missing-field-initializers
            $<$<BOOL:${CMAKE_COMPILE_WARNING_AS_ERROR}>:-Werror> -fPIC
            -fno-stack-protector -fno-vectorize -fno-slp-vectorize -fno-unroll-loops
            -mllvm -inline-threshold=20000 -MD -MF ${bitcode}.d -c -emit-llvm -o ${bitcode}
            ${CMAKE_CURRENT_SOURCE_DIR}/${source}
    COMMAND_EXPAND_LISTS)
  add_custom_command(
    OUTPUT ${embedded} VERBATIM
    DEPENDS ${bitcode} ${template} ${PROJECT_SOURCE_DIR}/cmake/EmbedBitcode.cmake
    COMMAND ${CMAKE_COMMAND} -DBITCODE=${bitcode} -DNM=${LLVM_NM} -DOUTPUT=${embedded}
            -DTEMPLATE=${CMAKE_CURRENT_SOURCE_DIR}/${template}
            -P ${PROJECT_SOURCE_DIR}/cmake/EmbedBitcode.cmake)
  # A library of its own, so that the target's other sources need not wait for Clang.
  add_library(${target}_bitcode OBJECT ${embedded})
  target_include_directories(${target}_bitcode PRIVATE ${PROJECT_SOURCE_DIR})
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:${target}_bitcode>)
endfunction()
