// Every kernel, for the bitcode.

#pragma once

// IWYU pragma: begin_exports
#include "core/kernels/kernel.h"
// IWYU pragma: end_exports
