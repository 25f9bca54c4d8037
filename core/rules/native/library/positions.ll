; Reads and writes the fields of varying size, as drawn in runtime/layout.h. The items of a list are
; described by `low`, `count` and `bits`, where a count of 0 means that they are unbounded.

%Reader = type { ptr, i64, i64 }  ; The words, the index of the last, and the next bit.
%Writer = type { i64, i64, i64 }  ; The bits not yet stored, how many, and the word they go to.

declare void @grow_target(ptr, i64) cold
declare void @unpack(ptr, ptr, i64, ptr)
declare i64 @pack(ptr, ptr, i64, i64, ptr)

; The words of the position being made, with room for `size` of them.
define internal ptr @target(ptr %context, i64 %size) #0 {
  %capacity.at = getelementptr %Context, ptr %context, i64 0, i32 2
  %capacity = load i64, ptr %capacity.at, !tbaa !13
  %fits = icmp ule i64 %size, %capacity
  br i1 %fits, label %done, label %grow
grow:
  call void @grow_target(ptr %context, i64 %size), !tbaa !13
  br label %done
done:
  %words.at = getelementptr %Context, ptr %context, i64 0, i32 1
  %words = load ptr, ptr %words.at, !tbaa !13
  ret ptr %words
}

define internal void @store_word(ptr %context, i64 %index, i64 %word) #0 {
  %size = add i64 %index, 1
  %words = call ptr @target(ptr %context, i64 %size)
  %at = getelementptr i64, ptr %words, i64 %index
  store i64 %word, ptr %at, !tbaa !14
  ret void
}

; `count` is from 0 to 64.
define internal i64 @low_bits(i64 %bits, i64 %count) #0 {
  %bit = shl i64 1, %count
  %mask = sub i64 %bit, 1
  %masked = and i64 %bits, %mask
  %all = icmp eq i64 %count, 64
  %low = select i1 %all, i64 %bits, i64 %masked
  ret i64 %low
}

define internal i64 @take_bits(ptr %reader, i64 %count) #0 {
  %old = load %Reader, ptr %reader
  %words = extractvalue %Reader %old, 0
  %last = extractvalue %Reader %old, 1
  %bit = extractvalue %Reader %old, 2
  %after = add i64 %bit, %count
  %new = insertvalue %Reader %old, i64 %after, 2
  store %Reader %new, ptr %reader
  %index = lshr i64 %bit, 6
  %next = add i64 %index, 1
  %low.index = call i64 @llvm.umin(i64 %index, i64 %last)
  %high.index = call i64 @llvm.umin(i64 %next, i64 %last)
  %low.at = getelementptr i64, ptr %words, i64 %low.index
  %high.at = getelementptr i64, ptr %words, i64 %high.index
  %low = load i64, ptr %low.at, !tbaa !14
  %high = load i64, ptr %high.at, !tbaa !14
  %window = call i64 @llvm.fshr(i64 %high, i64 %low, i64 %bit)
  %bits = call i64 @low_bits(i64 %window, i64 %count)
  ret i64 %bits
}

define internal void @put_bits(ptr %context, ptr %writer, i64 %bits, i64 %count) #0 {
  %used.at = getelementptr %Writer, ptr %writer, i64 0, i32 1
  %held = load i64, ptr %writer
  %used = load i64, ptr %used.at
  %raised = shl i64 %bits, %used
  %word = or i64 %held, %raised
  %total = add i64 %used, %count
  %left = and i64 %total, 63
  store i64 %left, ptr %used.at
  %is_full = icmp uge i64 %total, 64
  br i1 %is_full, label %full, label %open
open:
  store i64 %word, ptr %writer
  ret void
full:
  %index.at = getelementptr %Writer, ptr %writer, i64 0, i32 2
  %index = load i64, ptr %index.at
  call void @store_word(ptr %context, i64 %index, i64 %word)
  %next = add i64 %index, 1
  store i64 %next, ptr %index.at
  %spilt = call i64 @llvm.fshl(i64 0, i64 %bits, i64 %used)
  store i64 %spilt, ptr %writer
  ret void
}

; Gives the index after the last word.
define internal i64 @finish_writing(ptr %context, ptr %writer) #0 {
  %state = load %Writer, ptr %writer
  %held = extractvalue %Writer %state, 0
  %used = extractvalue %Writer %state, 1
  %index = extractvalue %Writer %state, 2
  call void @store_word(ptr %context, i64 %index, i64 %held)
  %extra = call i64 @llvm.umin(i64 %used, i64 1)
  %end = add i64 %index, %extra
  ret i64 %end
}

define internal i64 @take_unbounded(ptr %context, ptr %reader) #0 {
entry:
  %length = call i64 @take_bits(ptr %reader, i64 7)
  %is_small = icmp ult i64 %length, 64
  br i1 %is_small, label %small, label %big, !prof !21
small:
  %count = call i64 @llvm.usub.sat(i64 %length, i64 1)
  %rest = call i64 @take_bits(ptr %reader, i64 %count)
  %above = shl i64 1, %length
  %top = lshr i64 %above, 1
  %zigzag = or i64 %top, %rest
  %odd = and i64 %zigzag, 1
  %sign = sub i64 0, %odd
  %flipped = xor i64 %zigzag, %sign
  %word = and i64 %flipped, -2
  ret i64 %word
big:
  call void @need(i1 $LONG_INTS, i32 $LONG_INT)
  %header = call i64 @take_bits(ptr %reader, i64 32)
  %limbs = lshr i64 %header, 1
  %negative = trunc i64 %header to i1
  %tag = select i1 %negative, i32 $NEGATIVE_BIG_INT, i32 $BIG_INT
  %object = call ptr @new(ptr %context, i32 %tag, i64 %limbs, i64 %limbs)
  br label %read
read:
  %index = phi i64 [0, %big], [%next, %read]
  %limb = call i64 @take_bits(ptr %reader, i64 64)
  call void @set(ptr %object, i64 %index, i64 %limb)
  %next = add i64 %index, 1
  %more = icmp ult i64 %next, %limbs
  br i1 %more, label %read, label %done
done:
  %tagged = ptrtoint ptr %object to i64
  ret i64 %tagged
}

define internal void @put_unbounded(ptr %context, ptr %writer, i64 %word) #0 {
entry:
  %is_small = call i1 @is_immediate(i64 %word)
  br i1 %is_small, label %small, label %big, !prof !21
small:
  %sign = ashr i64 %word, 63
  %zigzag = xor i64 %word, %sign
  %zeros = call i64 @llvm.ctlz(i64 %zigzag, i1 false)
  %length = sub i64 64, %zeros
  %count = call i64 @llvm.usub.sat(i64 %length, i64 1)
  %rest = call i64 @low_bits(i64 %zigzag, i64 %count)
  %is_short = icmp ule i64 %length, 58
  br i1 %is_short, label %short, label %long, !prof !21
short:
  %raised = shl i64 %rest, 7
  %code = or i64 %raised, %length
  %size = add i64 %count, 7
  call void @put_bits(ptr %context, ptr %writer, i64 %code, i64 %size)
  ret void
long:
  call void @need(i1 $LONG_INTS, i32 $LONG_INT)
  call void @put_bits(ptr %context, ptr %writer, i64 %length, i64 7)
  call void @put_bits(ptr %context, ptr %writer, i64 %rest, i64 %count)
  ret void
big:
  call void @need(i1 $LONG_INTS, i32 $LONG_INT)
  %is_object = icmp ugt i64 %word, $UNSET
  call void @need(i1 %is_object, i32 $UNUSUAL)
  %object = inttoptr i64 %word to ptr
  %limbs = call i64 @length(ptr %object)
  %tag = call i32 @tag(ptr %object)
  %tag.sign = and i32 %tag, $NEGATIVE_BIG_INT
  %negative = icmp eq i32 %tag.sign, $NEGATIVE_BIG_INT
  %mark = select i1 %negative, i64 192, i64 64
  %above = shl i64 %limbs, 8
  %header = or i64 %above, %mark
  call void @put_bits(ptr %context, ptr %writer, i64 %header, i64 39)
  br label %write
write:
  %index = phi i64 [0, %big], [%next, %write]
  %limb = call i64 @get(ptr %object, i64 %index)
  call void @put_bits(ptr %context, ptr %writer, i64 %limb, i64 64)
  %next = add i64 %index, 1
  %more = icmp ult i64 %next, %limbs
  br i1 %more, label %write, label %done
done:
  ret void
}

; The distance of a bounded item from `low`.
define internal i64 @item_offset(i64 %word, i64 %low, i64 %count) #0 {
  %least = shl i64 %low, 1
  %above = sub i64 %word, %least
  %offset = call i64 @llvm.fshr(i64 %above, i64 %above, i64 1)
  %inside = icmp ult i64 %offset, %count
  call void @need(i1 %inside, i32 $UNUSUAL)
  ret i64 %offset
}

define internal ptr @take_items(ptr %context, ptr %reader, i32 %tag, i64 %low, i64 %count, i64 %bits) #0 {
entry:
  %length.word = call i64 @take_unbounded(ptr %context, ptr %reader)
  %length = lshr i64 %length.word, 1
  %list = call ptr @new(ptr %context, i32 %tag, i64 %length, i64 %length)
  %is_bounded = icmp ne i64 %count, 0
  br label %test
test:
  %index = phi i64 [0, %entry], [%next, %keep]
  %more = icmp ult i64 %index, %length
  br i1 %more, label %read, label %done
read:
  br i1 %is_bounded, label %bounded, label %unbounded
bounded:
  %offset = call i64 @take_bits(ptr %reader, i64 %bits)
  %number = add i64 %offset, %low
  %small = shl i64 %number, 1
  br label %keep
unbounded:
  %any = call i64 @take_unbounded(ptr %context, ptr %reader)
  br label %keep
keep:
  %word = phi i64 [%small, %bounded], [%any, %unbounded]
  call void @set(ptr %list, i64 %index, i64 %word)
  %next = add i64 %index, 1
  br label %test
done:
  ret ptr %list
}

define internal void @put_items(ptr %context, ptr %writer, ptr %list, i64 %most, i64 %low, i64 %count, i64 %bits) #0 {
entry:
  %length = call i64 @length(ptr %list)
  %fits = icmp ule i64 %length, %most
  call void @need(i1 %fits, i32 $UNUSUAL)
  %length.word = shl i64 %length, 1
  call void @put_unbounded(ptr %context, ptr %writer, i64 %length.word)
  %is_bounded = icmp ne i64 %count, 0
  br label %test
test:
  %index = phi i64 [0, %entry], [%next, %bounded], [%next, %unbounded]
  %more = icmp ult i64 %index, %length
  br i1 %more, label %write, label %done
write:
  %word = call i64 @get(ptr %list, i64 %index)
  %next = add i64 %index, 1
  br i1 %is_bounded, label %bounded, label %unbounded
bounded:
  %offset = call i64 @item_offset(i64 %word, i64 %low, i64 %count)
  call void @put_bits(ptr %context, ptr %writer, i64 %offset, i64 %bits)
  br label %test
unbounded:
  call void @put_unbounded(ptr %context, ptr %writer, i64 %word)
  br label %test
done:
  ret void
}
