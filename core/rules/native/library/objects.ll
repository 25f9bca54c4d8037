; Objects, as in ir/word.h. A pointer to one is tagged, like its Word. Its "tag" is the first four
; bytes: the kind, the access, the sign and the capacity.

declare ptr @grow_heap(ptr, i64) cold

; While the code is optimised, allocation is this opaque call, so that new objects are known to be
; distinct. Then jit.cc puts @bump in its place.
declare noalias ptr @allocate(ptr, i64) memory(inaccessiblemem: readwrite)

define ptr @bump(ptr %context, i64 %items) #0 {
entry:
  %room = load ptr, ptr %context
  %next = load ptr, ptr %room
  %end.at = getelementptr ptr, ptr %room, i64 1
  %end = load ptr, ptr %end.at
  %words = add i64 %items, 2
  %after = getelementptr i64, ptr %next, i64 %words
  %fits = icmp ule ptr %after, %end
  br i1 %fits, label %quick, label %slow, !prof !21
quick:
  store ptr %after, ptr %room
  ret ptr %next
slow:
  %fresh = call ptr @grow_heap(ptr %context, i64 %items)
  ret ptr %fresh
}

define internal ptr @new(ptr %context, i32 %tag, i64 %size, i64 %capacity) #0 {
  %start = call ptr @allocate(ptr %context, i64 %capacity)
  %object = getelementptr i8, ptr %start, i64 1
  store i32 %tag, ptr %start, !tbaa !11
  call void @set_length(ptr %object, i64 %size)
  %items.at = getelementptr i8, ptr %start, i64 8
  %items = getelementptr i8, ptr %start, i64 16
  store ptr %items, ptr %items.at, !tbaa !11
  ret ptr %object
}

define internal i32 @tag(ptr %object) #0 {
  %at = getelementptr i8, ptr %object, i64 -1
  %tag = load i32, ptr %at, !tbaa !11
  ret i32 %tag
}

define internal i32 @kind(ptr %object) #0 {
  %tag = call i32 @tag(ptr %object)
  %kind = and i32 %tag, 255
  ret i32 %kind
}

define internal i64 @length(ptr %object) #0 {
  %at = getelementptr i8, ptr %object, i64 3
  %size = load i32, ptr %at, !tbaa !11, !range !20
  %length = zext i32 %size to i64
  ret i64 %length
}

define internal void @set_length(ptr %object, i64 %length) #0 {
  %at = getelementptr i8, ptr %object, i64 3
  %size = trunc i64 %length to i32
  store i32 %size, ptr %at, !tbaa !11
  ret void
}

; The address of an item.
define internal ptr @item(ptr %object, i64 %index) #0 {
  %items.at = getelementptr i8, ptr %object, i64 7
  %items = load ptr, ptr %items.at, !tbaa !11
  %at = getelementptr i64, ptr %items, i64 %index
  ret ptr %at
}

; Likewise, for an object that has never grown, whose items follow its header.
define internal ptr @member(ptr %object, i64 %index) #0 {
  %items = getelementptr i8, ptr %object, i64 15
  %at = getelementptr i64, ptr %items, i64 %index
  ret ptr %at
}

define internal i64 @get(ptr %object, i64 %index) #0 {
  %at = call ptr @item(ptr %object, i64 %index)
  %word = load i64, ptr %at, !tbaa !12
  ret i64 %word
}

define internal void @set(ptr %object, i64 %index, i64 %word) #0 {
  %at = call ptr @item(ptr %object, i64 %index)
  store i64 %word, ptr %at, !tbaa !12
  ret void
}

; As Python indexes.
define internal i64 @resolve(%int %given, i64 %length) #0 {
entry:
  %index = call i64 @to_i64(%int %given)
  %plain = icmp ult i64 %index, %length
  br i1 %plain, label %done, label %backwards, !prof !21
backwards:
  %wrapped = add i64 %index, %length
  %inside = icmp ult i64 %wrapped, %length
  call void @need(i1 %inside, i32 $UNUSUAL)
  br label %done
done:
  %resolved = phi i64 [%index, %entry], [%wrapped, %backwards]
  ret i64 %resolved
}

define internal ptr @routine_for_object(ptr %context, i32 %id, ptr %object, i64 %b, i64 %c, i64 %d) #0 {
  %a = ptrtoint ptr %object to i64
  %word = call i64 @routine(ptr %context, i32 %id, i64 %a, i64 %b, i64 %c, i64 %d)
  %result = inttoptr i64 %word to ptr
  ret ptr %result
}
