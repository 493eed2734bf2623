#!/bin/bash
# Usage: orphan.sh PROGRAM COMMAND...
#
# Fails unless all of COMMAND's descendants end. One of them is a copy of this
# script, which kills its parent and becomes PROGRAM, with input that never
# ends. If LATE is set, PROGRAM has time to start first.
if [[ $PROGRAM ]]; then
  exec 3>alive
  echo "killing the parent of ${0##*/}" >&3
  if [[ $LATE ]]; then
    (sleep 1 && kill -KILL $PPID) &
  else
    kill -KILL $PPID
  fi
  [[ $PROGRAM == cat ]] && set --
  exec "$PROGRAM" "$@" <endless
fi

export PROGRAM=$1
rm -f alive endless && mkfifo alive endless && exec 4<>endless
"${@:2}" 3>alive >&3 4>&- &
timeout 30 cat alive
