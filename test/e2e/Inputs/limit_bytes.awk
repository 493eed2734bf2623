# Reads GFX_LOG_OFFLOAD's lines. Fails if more than BYTES move either way after
# a line "limit NAME BYTES" and before the next.
$1 == "limit" { name = $2; limit = $3; moved["up"] = moved["down"] = 0 }
{
  for (i = 1; i <= NF; i++)
    if (split($i, pair, "=") == 2 && pair[1] in moved &&
        (moved[pair[1]] += pair[2]) > limit) {
      print FILENAME ": " name " moves over " limit " bytes " pair[1]
      exit 1
    }
}
