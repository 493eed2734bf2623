#!/bin/sh
# Runs a command, and prints all of its output and then its status.
"$@" 2>&1
echo "status $?"
