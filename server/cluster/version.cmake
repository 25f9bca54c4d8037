# Usage: cmake -DROOT=SOURCE_TREE -DRELEASE=0.1.0 -DOUTPUT=FILE.cc -P version.cmake
#
# Writes the definition of ClusterVersion. The hash covers the relative path and the contents of each
# file that decides an answer or how it travels, and nothing of the machine, the folder or the
# compiler. OUTPUT is touched only if it would change, so that nothing is compiled for nothing.

cmake_minimum_required(VERSION 3.25)

file(GLOB_RECURSE files RELATIVE ${ROOT}
     ${ROOT}/core/* ${ROOT}/proto/* ${ROOT}/server/answers/* ${ROOT}/server/cluster/*)
# What editors and patches leave behind.
list(FILTER files EXCLUDE REGEX "/[.#]|(~|\\.orig|\\.rej)$")
list(SORT files)

set(listing "")
foreach(file IN LISTS files)
  file(SHA256 ${ROOT}/${file} digest)
  string(APPEND listing "${digest} ${file}\n")
endforeach()
string(SHA256 hash "${listing}")
# Short enough for the client's line of progress to show a version whole.
string(SUBSTRING ${hash} 0 10 hash)

file(CONFIGURE OUTPUT ${OUTPUT} @ONLY CONTENT [[
#include "server/cluster/version.h"

const char* zermelo::server::ClusterVersion() { return "@RELEASE@+@hash@"; }
]])
