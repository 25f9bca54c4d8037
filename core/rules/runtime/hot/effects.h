// What a function outside the hot part may do to the objects and positions that native code works
// on. These go into its symbol's name, where the JIT finds them and tells LLVM.

#pragma once

#define ZERMELO_TOUCHES_NOTHING [[gnu::abi_tag("touches_nothing")]]
// It may also make objects.
#define ZERMELO_ONLY_READS [[gnu::abi_tag("only_reads")]]
// It reads anything, but writes only to what it is given, and to memory that inlined code reaches
// in no other way.
#define ZERMELO_WRITES_ARGUMENTS [[gnu::abi_tag("writes_arguments")]]
