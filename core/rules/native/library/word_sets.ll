; A %set is a Word, so it may have any members, and the runtime works on it.

define internal i64 @box_set(ptr %context, %set %set) #0 {
  ret i64 %set
}

define internal %set @unbox_set(i64 %word) #0 {
  ret %set %word
}

define internal i1 @set_equal(ptr %context, %set %a, %set %b) #0 {
  %equal = call i1 @word_equal(ptr %context, i64 %a, i64 %b)
  ret i1 %equal
}

; These three step through a set. `index` counts the steps so far.

define internal i1 @set_goes_on(%set %rest, i64 %index) #0 {
  %small = call i1 @is_immediate(i64 %rest)
  br i1 %small, label %immediate, label %large
immediate:
  %any = icmp ne i64 %rest, 0
  ret i1 %any
large:
  %object = inttoptr i64 %rest to ptr
  %length = call i64 @length(ptr %object)
  %more = icmp ult i64 %index, %length
  ret i1 %more
}

define internal %int @set_next(%set %rest, i64 %index) #0 {
  %small = call i1 @is_immediate(i64 %rest)
  br i1 %small, label %immediate, label %large
immediate:
  %zeros = call i64 @llvm.cttz(i64 %rest, i1 true)
  %least = sub i64 %zeros, 1
  %int = call %int @from_i64(i64 %least)
  ret %int %int
large:
  %object = inttoptr i64 %rest to ptr
  %word = call i64 @get(ptr %object, i64 %index)
  %member = call %int @unbox_int(i64 %word)
  ret %int %member
}

define internal %set @set_rest(%set %set) #0 {
  %small = call i1 @is_immediate(i64 %set)
  %below = sub i64 %set, 1
  %fewer = and i64 %set, %below
  %rest = select i1 %small, i64 %fewer, i64 %set
  ret %set %rest
}
