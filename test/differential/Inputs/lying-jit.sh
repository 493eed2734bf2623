#!/usr/bin/env bash
# Stands in for gfx-jit, and tells the real one beside it that each known trip
# count is one less than it is.
options=()
for option; do
  if [[ $option =~ ^(--count=[0-9]+:)([0-9]+)$ ]] && ((BASH_REMATCH[2] > 1)); then
    option=${BASH_REMATCH[1]}$((BASH_REMATCH[2] - 1))
  fi
  options+=("$option")
done
exec "${0%/*}/real-jit" "${options[@]}"
