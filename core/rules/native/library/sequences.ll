; The routines of runtime/sequences.h, which they fall back on. Only short sequences are worked on
; here, since nothing here polls.

define internal void @copy_items(ptr %to, i64 %start, ptr %from, i64 %first, i64 %count) #0 {
entry:
  %target = call ptr @member(ptr %to, i64 %start)
  %source = call ptr @item(ptr %from, i64 %first)
  %bytes = shl i64 %count, 3
  call void @llvm.memcpy(ptr align 8 %target, ptr align 8 %source, i64 %bytes, i1 false), !tbaa !12
  ret void
}

define internal ptr @copy(ptr %context, i32 %id, ptr %from, %int %kind) #0 {
  %number = call i64 @to_i64(%int %kind)
  %tag = trunc i64 %number to i32
  %length = call i64 @length(ptr %from)
  %copy = call ptr @new(ptr %context, i32 %tag, i64 %length, i64 %length)
  call void @copy_items(ptr %copy, i64 0, ptr %from, i64 0, i64 %length)
  ret ptr %copy
}

define internal ptr @put(ptr %context, i32 %id, ptr %from, %int %given, i64 %item) #0 {
  %length = call i64 @length(ptr %from)
  %index = call i64 @resolve(%int %given, i64 %length)
  %copy = call ptr @new(ptr %context, i32 $LIST, i64 %length, i64 %length)
  call void @copy_items(ptr %copy, i64 0, ptr %from, i64 0, i64 %length)
  call void @set(ptr %copy, i64 %index, i64 %item)
  ret ptr %copy
}

define internal ptr @concat(ptr %context, i32 %id, ptr %a, ptr %b) #0 {
  %kind = call i32 @kind(ptr %a)
  %first = call i64 @length(ptr %a)
  %second = call i64 @length(ptr %b)
  %length = add i64 %first, %second
  %both = call ptr @new(ptr %context, i32 %kind, i64 %length, i64 %length)
  call void @copy_items(ptr %both, i64 0, ptr %a, i64 0, i64 %first)
  call void @copy_items(ptr %both, i64 %first, ptr %b, i64 0, i64 %second)
  ret ptr %both
}

define internal i64 @slice_end(i64 %word, i64 %length, i64 %default) #0 {
  %end = ashr i64 %word, 1
  %negative = icmp slt i64 %end, 0
  %wrapped = add i64 %end, %length
  %backwards = call i64 @llvm.smax(i64 %wrapped, i64 0)
  %forwards = call i64 @llvm.smin(i64 %end, i64 %length)
  %given = select i1 %negative, i64 %backwards, i64 %forwards
  %absent = icmp eq i64 %word, $NONE
  %resolved = select i1 %absent, i64 %default, i64 %given
  ret i64 %resolved
}

define internal i1 @is_plain_end(i64 %word) #0 {
  %small = call i1 @is_immediate(i64 %word)
  %absent = icmp eq i64 %word, $NONE
  %plain = or i1 %small, %absent
  ret i1 %plain
}

define internal ptr @slice(ptr %context, i32 %id, ptr %whole, i64 %start, i64 %stop, i64 %step) #0 {
  %plain_start = call i1 @is_plain_end(i64 %start)
  %plain_stop = call i1 @is_plain_end(i64 %stop)
  %plain_step = icmp eq i64 %step, $NONE
  %plain_ends = and i1 %plain_start, %plain_stop
  %plain = and i1 %plain_ends, %plain_step
  br i1 %plain, label %quick, label %slow
quick:
  %length = call i64 @length(ptr %whole)
  %first = call i64 @slice_end(i64 %start, i64 %length, i64 0)
  %end = call i64 @slice_end(i64 %stop, i64 %length, i64 %length)
  %count = call i64 @llvm.usub.sat(i64 %end, i64 %first)
  %kind = call i32 @kind(ptr %whole)
  %part = call ptr @new(ptr %context, i32 %kind, i64 %count, i64 %count)
  call void @copy_items(ptr %part, i64 0, ptr %whole, i64 %first, i64 %count)
  ret ptr %part
slow:
  %other = call ptr @routine_for_object(ptr %context, i32 %id, ptr %whole, i64 %start, i64 %stop, i64 %step)
  ret ptr %other
}

define internal void @need_writable(ptr %list) #0 {
  %tag = call i32 @tag(ptr %list)
  %kind_and_access = and i32 %tag, 65535
  %writable = icmp eq i32 %kind_and_access, $LIST
  call void @need(i1 %writable, i32 $UNUSUAL)
  ret void
}

define internal i64 @set_item(ptr %context, i32 %id, ptr %list, %int %given, i64 %item) #0 {
  call void @need_writable(ptr %list)
  %length = call i64 @length(ptr %list)
  %index = call i64 @resolve(%int %given, i64 %length)
  call void @set(ptr %list, i64 %index, i64 %item)
  ret i64 $NONE
}

; Only a writable list has a capacity.
define internal i64 @append(ptr %context, i32 %id, ptr %list, i64 %item) #0 {
  %tag = call i32 @tag(ptr %list)
  %log2 = lshr i32 %tag, 24
  %power = shl i32 1, %log2
  %even = and i32 %power, -2
  %capacity = zext i32 %even to i64
  %length = call i64 @length(ptr %list)
  %fits = icmp ult i64 %length, %capacity
  br i1 %fits, label %quick, label %slow, !prof !21
quick:
  call void @set(ptr %list, i64 %length, i64 %item)
  %longer = add i64 %length, 1
  call void @set_length(ptr %list, i64 %longer)
  ret i64 $NONE
slow:
  call ptr @routine_for_object(ptr %context, i32 %id, ptr %list, i64 %item, i64 0, i64 0)
  ret i64 $NONE
}

define internal i64 @check_unpacking(ptr %context, i32 %id, ptr %items, i64 %least, i64 %most) #0 {
  %length = call i64 @length(ptr %items)
  %word = shl i64 %length, 1
  %enough = icmp sge i64 %word, %least
  %open = icmp eq i64 %most, $NONE
  %within = icmp sle i64 %word, %most
  %few = or i1 %open, %within
  %fits = and i1 %enough, %few
  call void @need(i1 %fits, i32 $UNUSUAL)
  ret i64 $NONE
}

; Gives the first index or -1, or the count. It does not stop early, which would be hard to predict.
define internal i64 @search(ptr %context, i32 %id, ptr %items, i64 %wanted, i1 %counts) #0 {
entry:
  %length = call i64 @length(ptr %items)
  %short = icmp ule i64 %length, 64
  %small = call i1 @is_immediate(i64 %wanted)
  %plain = and i1 %short, %small
  %none = select i1 %counts, i64 0, i64 -1
  br i1 %plain, label %test, label %slow
test:
  %left = phi i64 [%length, %entry], [%index, %look]
  %answer = phi i64 [%none, %entry], [%next, %look]
  %more = icmp ne i64 %left, 0
  br i1 %more, label %look, label %done
look:
  %index = sub i64 %left, 1
  %item = call i64 @get(ptr %items, i64 %index)
  %same = icmp eq i64 %item, %wanted
  %one_more = add i64 %answer, 1
  %if_same = select i1 %counts, i64 %one_more, i64 %index
  %next = select i1 %same, i64 %if_same, i64 %answer
  br label %test
done:
  ret i64 %answer
slow:
  %word = ptrtoint ptr %items to i64
  %found = call i64 @routine(ptr %context, i32 %id, i64 %word, i64 %wanted, i64 0, i64 0)
  %number = ashr i64 %found, 1
  ret i64 %number
}

define internal %int @find(ptr %context, i32 %id, ptr %items, i64 %wanted) #0 {
  %index = call i64 @search(ptr %context, i32 %id, ptr %items, i64 %wanted, i1 false)
  %int = call %int @from_i64(i64 %index)
  ret %int %int
}

define internal %int @count(ptr %context, i32 %id, ptr %items, i64 %wanted) #0 {
  %count = call i64 @search(ptr %context, i32 %id, ptr %items, i64 %wanted, i1 true)
  %int = call %int @from_i64(i64 %count)
  ret %int %int
}

; An insertion sort that takes no branch on an item's value. It leaves off at the first object.
define internal ptr @sort(ptr %context, i32 %id, ptr %list, i64 %reverse) #0 {
entry:
  %length = call i64 @length(ptr %list)
  %short = icmp ule i64 %length, 16
  %known = call i1 @is_immediate(i64 %reverse)
  %plain = and i1 %short, %known
  %falling = icmp ne i64 %reverse, 0
  br i1 %plain, label %test, label %slow
test:
  %sorted = phi i64 [0, %entry], [%longer, %settle]
  %more = icmp ult i64 %sorted, %length
  br i1 %more, label %take, label %done
take:
  %new = call i64 @get(ptr %list, i64 %sorted)
  %small = call i1 @is_immediate(i64 %new)
  br i1 %small, label %sink, label %slow
sink:
  %at = phi i64 [%sorted, %take], [%before, %exchange]
  %held = phi i64 [%new, %take], [%earlier, %exchange]
  %at_front = icmp eq i64 %at, 0
  br i1 %at_front, label %settle, label %exchange
exchange:
  %before = sub i64 %at, 1
  %other = call i64 @get(ptr %list, i64 %before)
  %low = call i64 @llvm.smin(i64 %held, i64 %other)
  %high = call i64 @llvm.smax(i64 %held, i64 %other)
  %earlier = select i1 %falling, i64 %high, i64 %low
  %later = select i1 %falling, i64 %low, i64 %high
  call void @set(ptr %list, i64 %at, i64 %later)
  br label %sink
settle:
  call void @set(ptr %list, i64 0, i64 %held)
  %longer = add i64 %sorted, 1
  br label %test
slow:
  call ptr @routine_for_object(ptr %context, i32 %id, ptr %list, i64 %reverse, i64 0, i64 0)
  br label %done
done:
  ret ptr %list
}
