# A script. It writes OUTPUT from TEMPLATE, with the file BITCODE and a table of the project's
# functions that it calls, which the program NM lists. A function that is missing fails the link.

execute_process(COMMAND ${NM} --undefined-only --format=just-symbols ${BITCODE}
                OUTPUT_VARIABLE undefined COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "_ZN[K]?7zermelo[^\n]*" symbols "${undefined}")
foreach(symbol IN LISTS symbols)
  string(APPEND declarations "extern \"C\" void ${symbol}();\n")
  string(APPEND entries "      {\"${symbol}\", ${symbol}},\n")
endforeach()
file(SIZE ${BITCODE} size)
file(SHA256 ${BITCODE} hash)
configure_file(${TEMPLATE} ${OUTPUT} @ONLY)
