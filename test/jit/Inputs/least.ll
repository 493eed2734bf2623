define void @gfx.body(i64 %i, ptr %a, ptr noalias "gfx-reduction"="min f32 1" %low) "gfx-rank"="1" {
  %at = getelementptr float, ptr %a, i64 %i
  %x = load float, ptr %at
  %old = load float, ptr %low
  %less = fcmp olt float %x, %old
  %new = select i1 %less, float %x, float %old
  store float %new, ptr %low
  ret void
}
