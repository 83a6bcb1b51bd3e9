# Ends a program of 'atoll exec', and all that it started, once standard input closes.
# $1 is the mark in their environment, and the input's one line is their session.

family() {
  {
    grep -lzxF -e "$1" /proc/[0-9]*/environ
    # After the name come the state, the parent, the group and the session. Z is dead already.
    [ -z "$session" ] || grep -lE "\) [^Z] [0-9]+ [0-9]+ $session [^)]*\$" /proc/[0-9]*/stat
  } | cut -d/ -f3 | sort -u
}

guard() {
  trap '' HUP INT TERM PIPE
  echo ready
  read -r session
  read -r _
  # Two seconds to leave in good order, then SIGKILL until no new child turns up.
  tenths=0
  while pids=$(family "$1") && [ -n "$pids" ] && [ $tenths -lt 100 ]; do
    if [ $tenths -eq 0 ]; then kill -TERM $pids; elif [ $tenths -ge 20 ]; then kill -KILL $pids; fi
    tenths=$((tenths + 1))
    sleep 0.1
  done
}

# The guard is an orphan, so it survives a kill of the evaluator's whole tree. This shell lasts as long as it does.
exec 3<&0
(guard "$1" <&3 &) | cat
