; An %int is a machine integer of 64 or 128 bits. What does not fit bails out.

define internal %int @from_i64(i64 %number) #0 {
  %wide = sext i64 %number to i1024
  %int = trunc i1024 %wide to %int
  ret %int %int
}

define internal i64 @low_i64(%int %int) #0 {
  %wide = sext %int %int to i1024
  %number = trunc i1024 %wide to i64
  ret i64 %number
}

; For an index, or the like: it is an error if it does not fit.
define internal i64 @to_i64(%int %int) #0 {
  %number = call i64 @low_i64(%int %int)
  %back = call %int @from_i64(i64 %number)
  %fits = icmp eq %int %back, %int
  call void @need(i1 %fits, i32 $UNUSUAL)
  ret i64 %number
}

define internal i64 @box_int(ptr %context, %int %int) #0 {
  %raised = add %int %int, 4611686018427387904
  %small = icmp ule %int %raised, 9223372036854775807
  br i1 %small, label %immediate, label %big, !prof !21
immediate:
  %number = call i64 @low_i64(%int %int)
  %word = shl nsw i64 %number, 1
  ret i64 %word
big:
  call void @need(i1 $LONG_INTS, i32 $LONG_INT)
  %object = call i64 @new_big_int(ptr %context, %int %int)
  ret i64 %object
}

define internal i64 @new_big_int(ptr %context, %int %int) uwtable noinline {
  %wide = sext %int %int to i1024
  %number = trunc i1024 %wide to i128
  %size = call i128 @llvm.abs(i128 %number, i1 false)
  %is_long = icmp ugt i128 %size, 18446744073709551615
  %limbs = select i1 %is_long, i64 2, i64 1
  %negative = icmp slt i128 %number, 0
  %tag = select i1 %negative, i32 $NEGATIVE_BIG_INT, i32 $BIG_INT
  %object = call ptr @new(ptr %context, i32 %tag, i64 %limbs, i64 2)
  %at = call ptr @member(ptr %object, i64 0)
  store i128 %size, ptr %at, align 8, !tbaa !12
  %word = ptrtoint ptr %object to i64
  ret i64 %word
}

define internal %int @unbox_int(i64 %word) #0 {
  %small = call i1 @is_immediate(i64 %word)
  br i1 %small, label %immediate, label %big, !prof !21
immediate:
  %number = ashr exact i64 %word, 1
  %int = call %int @from_i64(i64 %number)
  ret %int %int
big:
  br i1 $LONG_INTS, label %read, label %refuse
refuse:
  call void @bail(i32 $LONG_INT)
  unreachable
read:
  %long = call %int @read_big_int(i64 %word)
  ret %int %long
}

define internal %int @read_big_int(i64 %word) uwtable {
  %is_object = icmp ugt i64 %word, $UNSET
  call void @need(i1 %is_object, i32 $UNUSUAL)
  %object = inttoptr i64 %word to ptr
  %limbs = call i64 @length(ptr %object)
  %last = sub i64 %limbs, 1
  %first_limb = call i64 @get(ptr %object, i64 0)
  %last_limb = call i64 @get(ptr %object, i64 %last)
  %short = icmp eq i64 %limbs, 1
  %high_limb = select i1 %short, i64 0, i64 %last_limb
  %low = zext i64 %first_limb to i128
  %high = zext i64 %high_limb to i128
  %raised = shl i128 %high, 64
  %size = or i128 %raised, %low
  %few = icmp ule i64 %limbs, 2
  %spare = icmp sge i128 %size, 0
  %fits = and i1 %few, %spare
  call void @need(i1 %fits, i32 $LONG_INT)
  %tag = call i32 @tag(ptr %object)
  %sign = and i32 %tag, $NEGATIVE_BIG_INT
  %negative = icmp eq i32 %sign, $NEGATIVE_BIG_INT
  %negated = sub i128 0, %size
  %number = select i1 %negative, i128 %negated, i128 %size
  %wide = sext i128 %number to i1024
  %int = trunc i1024 %wide to %int
  ret %int %int
}

define internal i1 @int_equal(ptr %context, %int %a, %int %b) #0 {
  %equal = icmp eq %int %a, %b
  ret i1 %equal
}

define internal i1 @int_less(ptr %context, %int %a, %int %b) #0 {
  %less = icmp slt %int %a, %b
  ret i1 %less
}

define internal %int @exact({%int, i1} %result) #0 {
  %overflows = extractvalue {%int, i1} %result, 1
  %fits = xor i1 %overflows, true
  call void @need(i1 %fits, i32 $LONG_INT)
  %int = extractvalue {%int, i1} %result, 0
  ret %int %int
}

define internal void @need_natural(%int %int) #0 {
  %natural = icmp sge %int %int, 0
  call void @need(i1 %natural, i32 $UNUSUAL)
  ret void
}

define internal %int @add(ptr %context, i32 %op, %int %a, %int %b) #0 {
  %result = call {%int, i1} @llvm.sadd.with.overflow(%int %a, %int %b)
  %int = call %int @exact({%int, i1} %result)
  ret %int %int
}

define internal %int @subtract(ptr %context, i32 %op, %int %a, %int %b) #0 {
  %result = call {%int, i1} @llvm.ssub.with.overflow(%int %a, %int %b)
  %int = call %int @exact({%int, i1} %result)
  ret %int %int
}

define internal %int @multiply(ptr %context, i32 %op, %int %a, %int %b) #0 {
  %result = call {%int, i1} @llvm.smul.with.overflow(%int %a, %int %b)
  %int = call %int @exact({%int, i1} %result)
  ret %int %int
}

; Rounds down. A negative dividend is complemented, so the division is unsigned.
define internal %int @divide(ptr %context, i32 %op, %int %a, %int %b) #0 {
entry:
  %positive = icmp sgt %int %b, 0
  br i1 %positive, label %plain, label %negate, !prof !21
negate:
  %nonzero = icmp ne %int %b, 0
  call void @need(i1 %nonzero, i32 $UNUSUAL)
  %minus_a = call %int @subtract(ptr %context, i32 0, %int 0, %int %a)
  %minus_b = call %int @subtract(ptr %context, i32 0, %int 0, %int %b)
  br label %plain
plain:
  %dividend = phi %int [%a, %entry], [%minus_a, %negate]
  %divisor = phi %int [%b, %entry], [%minus_b, %negate]
  %sign = ashr %int %dividend, $INT_TOP
  %size = xor %int %dividend, %sign
  %quotient = udiv %int %size, %divisor
  %int = xor %int %quotient, %sign
  ret %int %int
}

define internal %int @modulo(ptr %context, i32 %op, %int %a, %int %b) #0 {
  %quotient = call %int @divide(ptr %context, i32 0, %int %a, %int %b)
  %whole = mul %int %quotient, %b
  %int = sub %int %a, %whole
  ret %int %int
}

define internal %int @and(ptr %context, i32 %op, %int %a, %int %b) #0 {
  %int = and %int %a, %b
  ret %int %int
}

define internal %int @or(ptr %context, i32 %op, %int %a, %int %b) #0 {
  %int = or %int %a, %b
  ret %int %int
}

define internal %int @xor(ptr %context, i32 %op, %int %a, %int %b) #0 {
  %int = xor %int %a, %b
  ret %int %int
}

define internal %int @shift_left(ptr %context, i32 %op, %int %a, %int %count) #0 {
  %near = icmp ult %int %count, $INT_BITS
  call void @need(i1 %near, i32 $LONG_INT)
  %int = shl %int %a, %count
  %back = ashr %int %int, %count
  %fits = icmp eq %int %back, %a
  call void @need(i1 %fits, i32 $LONG_INT)
  ret %int %int
}

define internal %int @shift_right(ptr %context, i32 %op, %int %a, %int %count) #0 {
  call void @need_natural(%int %count)
  %places = call %int @llvm.umin(%int %count, %int $INT_TOP)
  %int = ashr %int %a, %places
  ret %int %int
}

define internal %int @power(ptr %context, i32 %id, %int %base, %int %exponent) #0 {
entry:
  call void @need_natural(%int %exponent)
  %is_two = icmp eq %int %base, 2
  br i1 %is_two, label %shift, label %step
shift:
  %bit = call %int @shift_left(ptr %context, i32 0, %int 1, %int %exponent)
  ret %int %bit
step:
  %so_far = phi %int [1, %entry], [%product, %square]
  %factor = phi %int [%base, %entry], [%squared, %square]
  %left = phi %int [%exponent, %entry], [%half, %square]
  %odd = trunc %int %left to i1
  %used = select i1 %odd, %int %factor, %int 1
  %product = call %int @multiply(ptr %context, i32 0, %int %so_far, %int %used)
  %half = lshr %int %left, 1
  %more = icmp ne %int %half, 0
  br i1 %more, label %square, label %done
square:
  %squared = call %int @multiply(ptr %context, i32 0, %int %factor, %int %factor)
  br label %step
done:
  ret %int %product
}

define internal %int @bit_length(ptr %context, i32 %id, %int %n) #0 {
  %size = call %int @llvm.abs(%int %n, i1 false)
  %zeros = call %int @llvm.ctlz(%int %size, i1 false)
  %int = sub %int $INT_BITS, %zeros
  ret %int %int
}

define internal %int @bit_count(ptr %context, i32 %id, %int %n) #0 {
  %size = call %int @llvm.abs(%int %n, i1 false)
  %int = call %int @llvm.ctpop(%int %size)
  ret %int %int
}

define internal %int @range_length(ptr %context, i32 %id, %int %start, %int %stop, %int %step) #0 {
  %back = call %int @subtract(ptr %context, i32 0, %int %start, %int %stop)
  %steps = call %int @divide(ptr %context, i32 0, %int %back, %int %step)
  %negated = call %int @llvm.smin(%int %steps, %int 0)
  %int = call %int @subtract(ptr %context, i32 0, %int 0, %int %negated)
  ret %int %int
}

define internal %int @range_item(ptr %context, i32 %id, %int %start, %int %stop, %int %step, %int %index) #0 {
  %length = call %int @range_length(ptr %context, i32 0, %int %start, %int %stop, %int %step)
  %backwards = icmp slt %int %index, 0
  %wrapped = add %int %index, %length
  %steps = select i1 %backwards, %int %wrapped, %int %index
  %inside = icmp ult %int %steps, %length
  call void @need(i1 %inside, i32 $UNUSUAL)
  %way = mul %int %steps, %step
  %int = add %int %start, %way
  ret %int %int
}

define internal %int @range_contains(ptr %context, i32 %id, %int %start, %int %stop, %int %step, %int %n) #0 {
  %way = call %int @subtract(ptr %context, i32 0, %int %n, %int %start)
  %steps = call %int @divide(ptr %context, i32 0, %int %way, %int %step)
  %length = call %int @range_length(ptr %context, i32 0, %int %start, %int %stop, %int %step)
  %inside = icmp ult %int %steps, %length
  %whole = mul %int %steps, %step
  %on_step = icmp eq %int %whole, %way
  %contains = and i1 %inside, %on_step
  %int = zext i1 %contains to %int
  ret %int %int
}
