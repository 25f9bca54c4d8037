; An %int is a Word, so it may be of any size: the inline paths of runtime/integers.h.

define internal %int @from_i64(i64 %number) #0 {
  %int = shl i64 %number, 1
  ret %int %int
}

; For an index, or the like: it is an error if it does not fit.
define internal i64 @to_i64(%int %int) #0 {
  %small = call i1 @is_immediate(i64 %int)
  call void @need(i1 %small, i32 $UNUSUAL)
  %number = ashr exact i64 %int, 1
  ret i64 %number
}

define internal i64 @box_int(ptr %context, %int %int) #0 {
  ret i64 %int
}

define internal %int @unbox_int(i64 %word) #0 {
  ret %int %word
}

define internal i1 @int_equal(ptr %context, %int %a, %int %b) #0 {
  %equal = call i1 @word_equal(ptr %context, i64 %a, i64 %b)
  ret i1 %equal
}

define internal i1 @int_less(ptr %context, %int %a, %int %b) #0 {
  %less = call i1 @word_less(ptr %context, i64 %a, i64 %b)
  ret i1 %less
}

; `guess` is right if both operands are immediates, unless `wrong` says otherwise.
define internal %int @settle(ptr %context, i32 %op, %int %a, %int %b, %int %guess, i1 %wrong) #0 {
  %small = call i1 @are_immediate(i64 %a, i64 %b)
  %right = select i1 %wrong, i1 false, i1 %small
  br i1 %right, label %quick, label %slow
quick:
  %even = and i64 %guess, -2
  ret %int %even
slow:
  %int = call i64 @calculate(ptr %context, i32 %op, i64 %a, i64 %b)
  ret %int %int
}

define internal %int @settle_overflow(ptr %context, i32 %op, %int %a, %int %b, {i64, i1} %result) #0 {
  %guess = extractvalue {i64, i1} %result, 0
  %wrong = extractvalue {i64, i1} %result, 1
  %int = call %int @settle(ptr %context, i32 %op, %int %a, %int %b, %int %guess, i1 %wrong)
  ret %int %int
}

define internal %int @add(ptr %context, i32 %op, %int %a, %int %b) #0 {
  %result = call {i64, i1} @llvm.sadd.with.overflow(i64 %a, i64 %b)
  %int = call %int @settle_overflow(ptr %context, i32 %op, %int %a, %int %b, {i64, i1} %result)
  ret %int %int
}

define internal %int @subtract(ptr %context, i32 %op, %int %a, %int %b) #0 {
  %result = call {i64, i1} @llvm.ssub.with.overflow(i64 %a, i64 %b)
  %int = call %int @settle_overflow(ptr %context, i32 %op, %int %a, %int %b, {i64, i1} %result)
  ret %int %int
}

define internal %int @multiply(ptr %context, i32 %op, %int %a, %int %b) #0 {
  %number = ashr i64 %a, 1
  %result = call {i64, i1} @llvm.smul.with.overflow(i64 %number, i64 %b)
  %int = call %int @settle_overflow(ptr %context, i32 %op, %int %a, %int %b, {i64, i1} %result)
  ret %int %int
}

; Rounds down, if the divisor is positive.
define internal i64 @quotient(i64 %a, i64 %b) #0 {
  %divisor = call i64 @llvm.smax(i64 %b, i64 1)
  %sign = ashr i64 %a, 63
  %size = xor i64 %a, %sign
  %times = udiv i64 %size, %divisor
  %quotient = xor i64 %times, %sign
  ret i64 %quotient
}

define internal %int @divide(ptr %context, i32 %op, %int %a, %int %b) #0 {
  %quotient = call i64 @quotient(i64 %a, i64 %b)
  %guess = shl i64 %quotient, 1
  %wrong = icmp sle i64 %b, 0
  %int = call %int @settle(ptr %context, i32 %op, %int %a, %int %b, %int %guess, i1 %wrong)
  ret %int %int
}

define internal %int @modulo(ptr %context, i32 %op, %int %a, %int %b) #0 {
  %quotient = call i64 @quotient(i64 %a, i64 %b)
  %whole = mul i64 %quotient, %b
  %guess = sub i64 %a, %whole
  %wrong = icmp sle i64 %b, 0
  %int = call %int @settle(ptr %context, i32 %op, %int %a, %int %b, %int %guess, i1 %wrong)
  ret %int %int
}

define internal %int @and(ptr %context, i32 %op, %int %a, %int %b) #0 {
  %guess = and i64 %a, %b
  %int = call %int @settle(ptr %context, i32 %op, %int %a, %int %b, %int %guess, i1 false)
  ret %int %int
}

define internal %int @or(ptr %context, i32 %op, %int %a, %int %b) #0 {
  %guess = or i64 %a, %b
  %int = call %int @settle(ptr %context, i32 %op, %int %a, %int %b, %int %guess, i1 false)
  ret %int %int
}

define internal %int @xor(ptr %context, i32 %op, %int %a, %int %b) #0 {
  %guess = xor i64 %a, %b
  %int = call %int @settle(ptr %context, i32 %op, %int %a, %int %b, %int %guess, i1 false)
  ret %int %int
}

define internal %int @shift_left(ptr %context, i32 %op, %int %a, %int %b) #0 {
  %count = lshr i64 %b, 1
  %places = call i64 @llvm.umin(i64 %count, i64 63)
  %guess = shl i64 %a, %places
  %back = ashr i64 %guess, %places
  %lost = icmp ne i64 %back, %a
  %far = icmp ugt i64 %count, 63
  %wrong = or i1 %lost, %far
  %int = call %int @settle(ptr %context, i32 %op, %int %a, %int %b, %int %guess, i1 %wrong)
  ret %int %int
}

define internal %int @shift_right(ptr %context, i32 %op, %int %a, %int %b) #0 {
  %count = lshr i64 %b, 1
  %places = call i64 @llvm.umin(i64 %count, i64 63)
  %guess = ashr i64 %a, %places
  %wrong = icmp slt i64 %b, 0
  %int = call %int @settle(ptr %context, i32 %op, %int %a, %int %b, %int %guess, i1 %wrong)
  ret %int %int
}
