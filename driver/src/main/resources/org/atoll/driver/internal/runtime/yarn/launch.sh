# Starts a container's JVM, whose command is the arguments. An old Java would fail with a message about something else.
if [ ! -x "$1" ]; then
  echo "Error: The node $NM_HOST has no program $1; check --java-home." >&2
  exit 127
fi
# A Java 8 runtime is a folder inside its JDK.
atoll_java=$(cat "${1%/bin/java}/release" "${1%/jre/bin/java}/release" 2>/dev/null | sed -n 's/^JAVA_VERSION="\(.*\)"/\1/p')
case $atoll_java in
  1.* | 9 | 9.* | 1[0-6] | 1[0-6].*)
    echo "Error: Atoll needs Java 17 or later, and $1 on $NM_HOST is Java $atoll_java." \
      "Name another with --java-home, or ship one: --archive jdk.tar.gz#jdk --java-home jdk" >&2
    exit 1
    ;;
esac
# YARN counts virtual memory against a container, and glibc reserves 64 MB for each of up to eight arenas for each core.
# Hadoop's own scripts allow four, which is too many for a small container.
export MALLOC_ARENA_MAX=2
