simweft_part(
  builtin
  USES
  std
  water
)
