#!/bin/sh
# Runs a command as two ranks of Open MPI, on this machine alone.
[ "$(id -u)" != 0 ] || set -- --allow-run-as-root "$@"
exec mpirun.openmpi -n 2 --host localhost:2 --oversubscribe --bind-to none --timeout 200 \
  --mca pml ob1 --mca btl self,vader --mca btl_vader_single_copy_mechanism none \
  --mca oob_tcp_if_include lo --mca plm isolated "$@"
