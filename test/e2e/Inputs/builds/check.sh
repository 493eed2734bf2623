#!/bin/sh
# Runs ./program, which was built from this folder. It must print what its
# serial version does, and run every loop on the device. Unless the argument is
# 'copies', its time loop must also keep its data there.
set -eu
here=${0%/*}
if [ ! -f expected ]; then
  clang -DSERIAL -I"$here/../../../../include" "$here/main.c" "$here/parts.c" -o serial
  ./serial >expected
fi
GFX_ZERO_COPY=0 ./program >actual 2>log || { cat log; exit 1; }
rm program
diff expected actual
FileCheck "$here/main.c" -DDEVICE="$GFX_DEVICE" --implicit-check-not=Sanitizer \
  --implicit-check-not='runtime error' <log
[ "${1-}" = copies ] || grep -q ' up=4 down=0' log
