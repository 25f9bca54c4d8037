; A %set has a bit for each member, from 0 up. What does not fit bails out.

define internal %set @to_set_type(i64 %bits) #0 {
  %wide = zext i64 %bits to i1024
  %set = trunc i1024 %wide to %set
  ret %set %set
}

define internal i64 @from_set_type(%set %set) #0 {
  %wide = zext %set %set to i1024
  %bits = trunc i1024 %wide to i64
  ret i64 %bits
}

define internal %set @bit_of(i64 %member) #0 {
  %fits = icmp ult i64 %member, $SET_BITS
  call void @need(i1 %fits, i32 $LARGE_SET)
  %place = call %set @to_set_type(i64 %member)
  %bit = shl %set 1, %place
  ret %set %bit
}

define internal %set @bit_of_word(i64 %word) #0 {
  %member = call i64 @llvm.fshr(i64 %word, i64 %word, i64 1)
  %bit = call %set @bit_of(i64 %member)
  ret %set %bit
}

define internal i64 @least_member(%set %set) #0 {
  %zeros = call %set @llvm.cttz(%set %set, i1 true)
  %least = call i64 @from_set_type(%set %zeros)
  ret i64 %least
}

define internal i64 @member_count(%set %set) #0 {
  %ones = call %set @llvm.ctpop(%set %set)
  %count = call i64 @from_set_type(%set %ones)
  ret i64 %count
}

; These three step through a set. `index` counts the steps so far.

define internal i1 @set_goes_on(%set %rest, i64 %index) #0 {
  %more = icmp ne %set %rest, 0
  ret i1 %more
}

define internal %int @set_next(%set %rest, i64 %index) #0 {
  %least = call i64 @least_member(%set %rest)
  %int = call %int @from_i64(i64 %least)
  ret %int %int
}

define internal %set @set_rest(%set %set) #0 {
  %below = sub %set %set, 1
  %rest = and %set %set, %below
  ret %set %rest
}

define internal ptr @spell_out(ptr %context, i32 %tag, %set %set) uwtable {
entry:
  %count = call i64 @member_count(%set %set)
  %object = call ptr @new(ptr %context, i32 %tag, i64 %count, i64 %count)
  br label %test
test:
  %index = phi i64 [0, %entry], [%next, %write]
  %left = phi %set [%set, %entry], [%rest, %write]
  %more = icmp ne %set %left, 0
  br i1 %more, label %write, label %done
write:
  %least = call i64 @least_member(%set %left)
  %word = shl i64 %least, 1
  call void @set(ptr %object, i64 %index, i64 %word)
  %rest = call %set @set_rest(%set %left)
  %next = add i64 %index, 1
  br label %test
done:
  ret ptr %object
}

define internal %set @to_set(ptr %context, i32 %id, ptr %items) uwtable {
entry:
  %length = call i64 @length(ptr %items)
  %short = icmp ule i64 %length, 4096
  call void @need(i1 %short, i32 $LARGE_SET)
  br label %test
test:
  %index = phi i64 [0, %entry], [%next, %read]
  %set = phi %set [0, %entry], [%larger, %read]
  %more = icmp ult i64 %index, %length
  br i1 %more, label %read, label %done
read:
  %word = call i64 @get(ptr %items, i64 %index)
  %bit = call %set @bit_of_word(i64 %word)
  %larger = or %set %set, %bit
  %next = add i64 %index, 1
  br label %test
done:
  ret %set %set
}

define internal i64 @box_set(ptr %context, %set %set) #0 {
  %small = icmp ule %set %set, 9223372036854775807
  br i1 %small, label %immediate, label %large, !prof !21
immediate:
  %bits = call i64 @from_set_type(%set %set)
  %word = shl nuw i64 %bits, 1
  ret i64 %word
large:
  call void @need(i1 $LARGE_SETS, i32 $LARGE_SET)
  %object = call ptr @spell_out(ptr %context, i32 $SET, %set %set)
  %tagged = ptrtoint ptr %object to i64
  ret i64 %tagged
}

define internal %set @unbox_set(i64 %word) #0 {
  %small = call i1 @is_immediate(i64 %word)
  br i1 %small, label %immediate, label %large, !prof !21
immediate:
  %bits = lshr exact i64 %word, 1
  %set = call %set @to_set_type(i64 %bits)
  ret %set %set
large:
  call void @need(i1 $LARGE_SETS, i32 $LARGE_SET)
  %is_object = icmp ugt i64 %word, $UNSET
  call void @need(i1 %is_object, i32 $UNUSUAL)
  %object = inttoptr i64 %word to ptr
  %members = call %set @to_set(ptr null, i32 0, ptr %object)
  ret %set %members
}

define internal i1 @set_equal(ptr %context, %set %a, %set %b) #0 {
  %equal = icmp eq %set %a, %b
  ret i1 %equal
}

define internal ptr @copy_set(ptr %context, i32 %id, %set %set, %int %kind) #0 {
  %number = call i64 @to_i64(%int %kind)
  %tag = trunc i64 %number to i32
  %copy = call ptr @spell_out(ptr %context, i32 %tag, %set %set)
  ret ptr %copy
}

define internal %set @set_of(ptr %context, i32 %id, i64 %member) #0 {
  %set = call %set @bit_of_word(i64 %member)
  ret %set %set
}

define internal %int @set_size(ptr %context, i32 %id, %set %set) #0 {
  %count = call i64 @member_count(%set %set)
  %int = call %int @from_i64(i64 %count)
  ret %int %int
}

; Adds to `total` the `place`, a power of two, for each member that has that bit.
define internal i64 @add_place(i64 %total, %set %set, i64 %place) #0 {
  %run = zext i64 %place to i1024
  %above = shl i1024 1, %run
  %period = add i1024 %above, 1
  %without = udiv i1024 -1, %period
  %with = shl i1024 %without, %run
  %mask = trunc i1024 %with to %set
  %members = and %set %set, %mask
  %count = call i64 @member_count(%set %members)
  %more = mul i64 %count, %place
  %sum = add i64 %total, %more
  ret i64 %sum
}

define internal %int @set_sum(ptr %context, i32 %id, %set %set) #0 {
  %to1 = call i64 @add_place(i64 0, %set %set, i64 1)
  %to2 = call i64 @add_place(i64 %to1, %set %set, i64 2)
  %to4 = call i64 @add_place(i64 %to2, %set %set, i64 4)
  %to8 = call i64 @add_place(i64 %to4, %set %set, i64 8)
  %to16 = call i64 @add_place(i64 %to8, %set %set, i64 16)
  %to32 = call i64 @add_place(i64 %to16, %set %set, i64 32)
  %to64 = call i64 @add_place(i64 %to32, %set %set, i64 64)
  %to128 = call i64 @add_place(i64 %to64, %set %set, i64 128)
  %to256 = call i64 @add_place(i64 %to128, %set %set, i64 256)
  %int = call %int @from_i64(i64 %to256)
  ret %int %int
}

define internal %int @set_contains(ptr %context, i32 %id, %set %set, i64 %word) #0 {
  %member = call i64 @llvm.fshr(i64 %word, i64 %word, i64 1)
  %fits = icmp ult i64 %member, $SET_BITS
  %place = call %set @to_set_type(i64 %member)
  %lowered = lshr %set %set, %place
  %bit = trunc %set %lowered to i1
  %contains = select i1 %fits, i1 %bit, i1 false
  %truth = zext i1 %contains to i64
  %int = call %int @from_i64(i64 %truth)
  ret %int %int
}

define internal %set @union(ptr %context, i32 %id, %set %a, %set %b) #0 {
  %set = or %set %a, %b
  ret %set %set
}

define internal %set @intersection(ptr %context, i32 %id, %set %a, %set %b) #0 {
  %set = and %set %a, %b
  ret %set %set
}

define internal %set @difference(ptr %context, i32 %id, %set %a, %set %b) #0 {
  %outside = xor %set %b, -1
  %set = and %set %a, %outside
  ret %set %set
}

define internal %set @symmetric_difference(ptr %context, i32 %id, %set %a, %set %b) #0 {
  %set = xor %set %a, %b
  ret %set %set
}
