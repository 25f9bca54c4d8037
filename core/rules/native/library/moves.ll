; Hands over the move whose target has just been packed.

%Entry = type { i64, i64 }  ; MoveList::Entry: the start, and then the size and the two flags.

declare zeroext i1 @visit(ptr, i64, i64, ptr, i64, i64) memory(read, argmem: readwrite, inaccessiblemem: readwrite)

; Puts the move in Context::tail if it fits, and otherwise has it visited. Gives whether another is
; wanted.
define internal i1 @offer(ptr %context, i64 %turn, i64 %size, i64 %points, ptr %label, i64 %pieces, i64 %count) #0 {
entry:
  %next.at = getelementptr %Context, ptr %context, i64 0, i32 6, i32 0
  %last.at = getelementptr %Context, ptr %context, i64 0, i32 6, i32 1
  %start.at = getelementptr %Context, ptr %context, i64 0, i32 6, i32 3
  %limit.at = getelementptr %Context, ptr %context, i64 0, i32 6, i32 4
  %next = load ptr, ptr %next.at, !tbaa !13
  %last = load ptr, ptr %last.at, !tbaa !13
  %start = load i64, ptr %start.at, !tbaa !13
  %limit = load i64, ptr %limit.at, !tbaa !13
  %end = add i64 %start, %size
  %has_entry = icmp ne ptr %next, %last
  %has_words = icmp ult i64 %end, %limit
  %has_room = select i1 %has_entry, i1 %has_words, i1 false
  %is_small = call i1 @is_immediate(i64 %points)
  %fits = select i1 %has_room, i1 %is_small, i1 false
  br i1 %fits, label %list, label %visit, !prof !21
visit:
  %wants_more = call i1 @visit(ptr %context, i64 %size, i64 %points, ptr %label, i64 %pieces, i64 %count)
  ret i1 %wants_more
list:
  %target.at = getelementptr %Context, ptr %context, i64 0, i32 1
  %words.at = getelementptr %Context, ptr %context, i64 0, i32 6, i32 2
  %mask.at = getelementptr %Context, ptr %context, i64 0, i32 7
  %target = load ptr, ptr %target.at, !tbaa !13
  %words = load ptr, ptr %words.at, !tbaa !13
  %mask = load i64, ptr %mask.at, !tbaa !13
  %copy = getelementptr i64, ptr %words, i64 %start
  %head = load i64, ptr %target, !tbaa !14
  %masked = and i64 %head, %mask
  store i64 %masked, ptr %copy, !tbaa !14
  br label %test
test:
  %index = phi i64 [1, %list], [%later, %word]
  %more = icmp ult i64 %index, %size
  br i1 %more, label %word, label %copied
word:
  %from = getelementptr i64, ptr %target, i64 %index
  %to = getelementptr i64, ptr %copy, i64 %index
  %bits = load i64, ptr %from, !tbaa !14
  store i64 %bits, ptr %to, !tbaa !14
  %later = add i64 %index, 1
  br label %test
copied:
  %has_points = icmp ne i64 %points, 0
  br i1 %has_points, label %score, label %record
score:
  %points.at = getelementptr i64, ptr %words, i64 %end
  store i64 %points, ptr %points.at, !tbaa !14
  br label %record
record:
  %scored = zext i1 %has_points to i64
  %its_turn = and i64 %head, 1
  %goes_again = icmp eq i64 %its_turn, %turn
  %again.flag = select i1 %goes_again, i64 u0x10000000000, i64 0
  %points.flag = shl i64 %scored, 32
  %flags = or i64 %again.flag, %points.flag
  %details = or i64 %flags, %size
  %details.at = getelementptr %Entry, ptr %next, i64 0, i32 1
  store i64 %start, ptr %next, !tbaa !14
  store i64 %details, ptr %details.at, !tbaa !14
  %following = getelementptr %Entry, ptr %next, i64 1
  %used = add i64 %end, %scored
  store ptr %following, ptr %next.at, !tbaa !13
  store i64 %used, ptr %start.at, !tbaa !13
  ret i1 true
}

; As @offer, for a target of one word, which is ranked instead if Context::ranking has marks.
define internal i1 @rank_or_offer(ptr %context, i64 %turn, i64 %size, i64 %points, ptr %label, i64 %pieces, i64 %count) #0 {
  %marks.at = getelementptr %Context, ptr %context, i64 0, i32 8, i32 0
  %marks = load ptr, ptr %marks.at, !tbaa !13
  %has_none = icmp eq ptr %marks, null
  br i1 %has_none, label %offer, label %rank
offer:
  %wants_more = call i1 @offer(ptr %context, i64 %turn, i64 %size, i64 %points, ptr %label, i64 %pieces, i64 %count)
  ret i1 %wants_more
rank:
  %target.at = getelementptr %Context, ptr %context, i64 0, i32 1
  %shift.at = getelementptr %Context, ptr %context, i64 0, i32 8, i32 1
  %ranks.at = getelementptr %Context, ptr %context, i64 0, i32 8, i32 2
  %enough.at = getelementptr %Context, ptr %context, i64 0, i32 8, i32 3
  %best.at = getelementptr %Context, ptr %context, i64 0, i32 9
  %target = load ptr, ptr %target.at, !tbaa !13
  %shift = load i64, ptr %shift.at, !tbaa !13
  %ranks = load ptr, ptr %ranks.at, !tbaa !13
  %enough = load i64, ptr %enough.at, !tbaa !13
  %best = load i64, ptr %best.at, !tbaa !13
  %word = load i64, ptr %target, !tbaa !14
  %index = lshr i64 %word, %shift
  %mark.at = getelementptr i8, ptr %marks, i64 %index
  %byte = load atomic i8, ptr %mark.at unordered, align 1, !tbaa !14
  %mark = zext i8 %byte to i64
  %its_turn = and i64 %word, 1
  %goes_again = icmp eq i64 %its_turn, %turn
  %row = select i1 %goes_again, i64 256, i64 0
  %column = or i64 %row, %mark
  %rank.at = getelementptr i16, ptr %ranks, i64 %column
  %narrow = load i16, ptr %rank.at, !tbaa !14
  %wide = zext i16 %narrow to i64
  %higher = call i64 @llvm.umax(i64 %best, i64 %wide)
  store i64 %higher, ptr %best.at, !tbaa !13
  %goes_on = icmp ult i64 %wide, %enough
  ret i1 %goes_on
}
