// Every kernel, for the bitcode.

#pragma once

// IWYU pragma: begin_exports
#include "core/kernels/expand.h"
#include "core/kernels/fill_grundy.h"
#include "core/kernels/fill_negamax.h"
#include "core/kernels/fill_winners.h"
#include "core/kernels/kernel.h"
#include "core/kernels/proof.h"
#include "core/kernels/retrograde.h"

// IWYU pragma: end_exports
