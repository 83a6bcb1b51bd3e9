# A NodeManager may have no locale to pass on, and in the C locale Java cannot name a file with an accent. The programs of
# 'atoll exec' get the original back.
if [ "$(command -p locale charmap 2>/dev/null)" = ANSI_X3.4-1968 ]; then
  atoll_locale=$(command -p locale -a 2>/dev/null | command -p grep -i -m 1 -E '^(C|en_US)\.utf-?8$')
  if [ -n "$atoll_locale" ]; then
    export ATOLL_ORIGINAL_LC_ALL="${LC_ALL:-}" LC_ALL="$atoll_locale"
  fi
fi
exec "$@"
