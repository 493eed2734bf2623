#!/bin/bash
# Stands in for gfx-jit, and goes wrong as FAULT says. REAL_JIT is the real one.
case $FAULT in
crash) ulimit -c 0 && kill -SEGV $$ ;;
hang) exec sleep 1000 ;;
silence) ;;
garbage) seq 1000 ;;
banner) echo Welcome && exec "$REAL_JIT" "$@" ;;
cut) "$REAL_JIT" "$@" | head -c -40 ;;
flood) exec cat /dev/zero ;;
esac
