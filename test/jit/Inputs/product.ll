define void @gfx.body(i64 %i64, i64 %j64, ptr writeonly %c, ptr readonly %a, ptr readonly %b, i32 %n) "gfx-rank"="2" {
entry:
  %i = trunc i64 %i64 to i32
  %j = trunc i64 %j64 to i32
  %row = mul nsw i32 %i, %n
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %k = phi i32 [0, %entry], [%next, %loop]
  %sum = phi float [0.0, %entry], [%new, %loop]
  %ia = add nsw i32 %row, %k
  %wa = sext i32 %ia to i64
  %pa = getelementptr inbounds float, ptr %a, i64 %wa
  %x = load float, ptr %pa
  %kn = mul nsw i32 %k, %n
  %ib = add nsw i32 %kn, %j
  %wb = sext i32 %ib to i64
  %pb = getelementptr inbounds float, ptr %b, i64 %wb
  %y = load float, ptr %pb
  %new = call float @llvm.fmuladd.f32(float %x, float %y, float %sum)
  %next = add nuw nsw i32 %k, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %total = phi float [0.0, %entry], [%new, %loop]
  %ic = add nsw i32 %row, %j
  %wc = sext i32 %ic to i64
  %pc = getelementptr inbounds float, ptr %c, i64 %wc
  store float %total, ptr %pc
  ret void
}
