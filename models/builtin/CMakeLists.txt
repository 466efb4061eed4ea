simweft_part(
  builtin
  USES
  radio
  std
  wargame
  water
)
