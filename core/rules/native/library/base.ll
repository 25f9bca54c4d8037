; What all compiled rules rest on. A name with a dollar sign is filled in by library.cc. The
; declared functions are those of context.cc, and any of them may throw.

%int = type i$INT_BITS
%set = type i$SET_BITS

; A cast from a type to itself is not allowed, so casts of the two above go by way of i1024.

%Tail = type { ptr, ptr, ptr, i64, i64 }
%Ranking = type { ptr, i64, ptr, i64 }
%Context = type { ptr, ptr, i64, ptr, i64, i64, %Tail, i64, %Ranking, i64 }
%LabelSlot = type { i64, i64 }

attributes #0 = { alwaysinline uwtable }
attributes #1 = { memory(read, inaccessiblemem: readwrite) }

; Four kinds of memory that never overlap.
!0 = !{!"rules"}
!1 = !{!"header", !0, i64 0}
!2 = !{!"item", !0, i64 0}
!3 = !{!"context", !0, i64 0}
!4 = !{!"position", !0, i64 0}
!11 = !{!1, !1, i64 0}
!12 = !{!2, !2, i64 0}
!13 = !{!3, !3, i64 0}
!14 = !{!4, !4, i64 0}

!20 = !{i32 0, i32 $ITEMS_END}
!21 = !{!"branch_weights", i32 2000, i32 1}

declare void @bail(i32) cold noreturn memory(inaccessiblemem: readwrite)
declare void @poll(ptr) cold memory(inaccessiblemem: readwrite)
declare i64 @routine(ptr, i32, i64, i64, i64, i64)
declare i64 @calculate(ptr, i32, i64, i64) #1
declare i32 @order(ptr, i64, i64) #1
declare zeroext i1 @objects_equal(ptr, i64, i64) #1
declare zeroext i1 @object_is_true(i64) #1
declare i64 @hash_object(ptr, i64, i64) #1
declare void @place_label(ptr, i64, i64) cold

define internal void @need(i1 %holds, i32 %otherwise) #0 {
  br i1 %holds, label %yes, label %no
yes:
  ret void
no:
  call void @bail(i32 %otherwise)
  unreachable
}

; Counts a turn of a loop, or a call.
define internal void @tick(ptr %context, ptr %ticks) #0 {
  %old = load i32, ptr %ticks
  %new = add i32 %old, 1
  store i32 %new, ptr %ticks
  %phase = and i32 %new, 1023
  %later = icmp ne i32 %phase, 0
  br i1 %later, label %done, label %now, !prof !21
now:
  call void @poll(ptr %context)
  br label %done
done:
  ret void
}

define internal i1 @is_immediate(i64 %word) #0 {
  %tag = and i64 %word, 1
  %is = icmp eq i64 %tag, 0
  ret i1 %is
}

define internal i1 @are_immediate(i64 %a, i64 %b) #0 {
  %both = or i64 %a, %b
  %are = call i1 @is_immediate(i64 %both)
  ret i1 %are
}

define internal i1 @word_is_true(i64 %word) #0 {
entry:
  %plain = call i1 @is_immediate(i64 %word)
  %nonzero = icmp ne i64 %word, 0
  br i1 %plain, label %done, label %object
object:
  %full = call i1 @object_is_true(i64 %word)
  br label %done
done:
  %truth = phi i1 [%nonzero, %entry], [%full, %object]
  ret i1 %truth
}

define internal i1 @word_equal(ptr %context, i64 %a, i64 %b) #0 {
entry:
  %same = icmp eq i64 %a, %b
  %both = and i64 %a, %b
  %plain = call i1 @is_immediate(i64 %both)
  %least = call i64 @llvm.umin(i64 %a, i64 %b)
  %absent = icmp ule i64 %least, $UNSET
  %simple = or i1 %plain, %absent
  br i1 %simple, label %done, label %objects
objects:
  %alike = call i1 @objects_equal(ptr %context, i64 %a, i64 %b)
  br label %done
done:
  %equal = phi i1 [%same, %entry], [%alike, %objects]
  ret i1 %equal
}

define internal i1 @word_less(ptr %context, i64 %a, i64 %b) #0 {
entry:
  %plain = call i1 @are_immediate(i64 %a, i64 %b)
  %below = icmp slt i64 %a, %b
  br i1 %plain, label %done, label %objects
objects:
  %order = call i32 @order(ptr %context, i64 %a, i64 %b)
  %before = icmp slt i32 %order, 0
  br label %done
done:
  %less = phi i1 [%below, %entry], [%before, %objects]
  ret i1 %less
}

; Labels: see label_table.h.

define internal i64 @hash_atom(i64 %hash, i64 %atom) #0 {
  %spread = mul i64 %hash, $LABEL_FACTOR
  %turned = call i64 @llvm.fshl(i64 %spread, i64 %spread, i64 32)
  %next = add i64 %turned, %atom
  ret i64 %next
}

define internal i64 @hash_piece(ptr %context, i64 %hash, i64 %piece) #0 {
entry:
  %plain = call i1 @is_immediate(i64 %piece)
  %quick = call i64 @hash_atom(i64 %hash, i64 %piece)
  br i1 %plain, label %done, label %object
object:
  %slow = call i64 @hash_object(ptr %context, i64 %hash, i64 %piece)
  br label %done
done:
  %next = phi i64 [%quick, %entry], [%slow, %object]
  ret i64 %next
}

define internal void @add_label(ptr %context, i64 %hash, i64 %count) #0 {
  %slots.at = getelementptr %Context, ptr %context, i64 0, i32 3
  %slots = load ptr, ptr %slots.at, !tbaa !13
  %mask.at = getelementptr %Context, ptr %context, i64 0, i32 4
  %mask = load i64, ptr %mask.at, !tbaa !13
  %now.at = getelementptr %Context, ptr %context, i64 0, i32 5
  %now = load i64, ptr %now.at, !tbaa !13
  %half = lshr i64 %hash, 1
  %index = and i64 %half, %mask
  %hash.at = getelementptr %LabelSlot, ptr %slots, i64 %index, i32 0
  %then.at = getelementptr %LabelSlot, ptr %slots, i64 %index, i32 1
  %then = load i64, ptr %then.at, !tbaa !13
  %is_free = icmp ne i64 %then, %now
  br i1 %is_free, label %free, label %taken
free:
  store i64 %hash, ptr %hash.at, !tbaa !13
  store i64 %now, ptr %then.at, !tbaa !13
  ret void
taken:
  call void @place_label(ptr %context, i64 %hash, i64 %count), !tbaa !13
  ret void
}

; For rules whose labels are all ints. Those from 0 to 63 need only a bit each, in `seen`.
define internal void @add_int_label(ptr %context, ptr %seen, i64 %piece, i64 %count) #0 {
  %outside = and i64 %piece, -127
  %is_small = icmp eq i64 %outside, 0
  br i1 %is_small, label %small, label %other
small:
  %place = lshr i64 %piece, 1
  %bit = shl i64 1, %place
  %before = load i64, ptr %seen
  %again = and i64 %before, %bit
  %is_new = icmp eq i64 %again, 0
  call void @need(i1 %is_new, i32 $UNUSUAL)
  %after = or i64 %before, %bit
  store i64 %after, ptr %seen
  ret void
other:
  %hash = call i64 @hash_piece(ptr %context, i64 $LABEL_SEED, i64 %piece)
  call void @add_label(ptr %context, i64 %hash, i64 %count)
  ret void
}
