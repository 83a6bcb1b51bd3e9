# Ends a program of 'atoll exec', and all that it started, once standard input closes.
# $1 is the mark in their environment, and $2 their time after SIGTERM, in hundredths of a second.
# The input's first line is their session. A second line says that the evaluator is still reading their output.

members() {
  {
    grep -lzxF -e "$1" /proc/[0-9]*/environ
    # After the name come the state, the parent, the group and the session. Z is dead already.
    [ -z "$session" ] || grep -lE "\) [^Z] [0-9]+ [0-9]+ $session [^)]*\$" /proc/[0-9]*/stat
  } | cut -d/ -f3 | sort -u
}

# Prints the hundredths of a second since the machine started.
now() {
  read -r uptime _ </proc/uptime
  echo "${uptime%.*}${uptime#*.}"
}

guard() {
  trap '' HUP INT TERM PIPE
  # The program writes to the outer shell's pipes. With no reader, a line from its SIGTERM handler would kill it.
  exec 4</proc/$$/fd/1 5</proc/$$/fd/2
  echo
  read -r session
  reading=yes signalled=
  if ! read -r _; then
    reading=
    cat <&4 >/dev/null &
    cat <&5 >/dev/null &
  fi
  # Without a reader, the canary may have died with the evaluator's tree instead.
  if grep -qE "\) [^Z] [0-9]+ [0-9]+ $$ " /proc/$canary/stat; then kill -KILL $canary; else signalled=$reading; fi
  pids=$(members "$1")
  [ -n "$pids" ] || return
  [ -n "$signalled" ] || kill -TERM $pids
  kill -CONT $pids
  # After the deadline, SIGKILL until no new child turns up, for at most eight seconds.
  deadline=$(($(now) + $2))
  while pids=$(members "$1") && [ -n "$pids" ] && [ "$(now)" -lt $((deadline + 800)) ]; do
    if [ "$(now)" -ge $deadline ]; then kill -KILL $pids; fi
    sleep 0.1
  done
}

# Slurm sends SIGTERM to every process of a step, and the program is to get only one. The canary's death tells of that.
sleep 2147483647 >/dev/null 2>&1 &
canary=$!
trap '' TERM

# The guard is an orphan, so it survives a kill of the evaluator's whole tree. This shell lasts as long as it does.
exec 3<&0
(guard "$@" <&3 2>/dev/null &) | cat
