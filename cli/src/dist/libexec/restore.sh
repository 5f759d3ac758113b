# shellcheck shell=sh disable=SC2154 # bin/walpress sources this, and sets $script.
#
# Runs restore under PostgreSQL's contract: 0 for a file, 1 for proven absence, and above 125 for
# all else, whatever goes wrong in the JVM or in here. Where it can, it asks a JVM that stays for
# later calls (RestoreServer). Whenever that gives no answer, it starts one for this call alone.
set +e -f
umask 077
verdict=126
trap 'exit $verdict' EXIT

# Becomes the JVM. Its first argument is "plain", or the spool to serve.
launch() {
  export WALPRESS_RESTORE_LAUNCH="$1"
  shift
  exec /bin/sh "$script" "$@"
}

# Dies of the same signal, which PostgreSQL takes for a shutdown and not for a failure.
child=
die() {
  [ -z "$child" ] || kill "$child" 2>/dev/null
  trap - EXIT "$1"
  kill -s "$1" $$
}
trap 'die TERM' TERM
trap 'die INT' INT
trap 'die QUIT' QUIT

newline='
'
options=$script$newline$PWD name='' path='' plain=''
for word; do
  options=$options$newline$name
  name=$path
  path=$word
  case $word in
    -h | --help) launch plain "$@" ;;
    -v | --verbose) plain=1 ;;
  esac
done
case $1/$name in
  restore/[0-9A-F][0-9A-F][0-9A-F][0-9A-F][0-9A-F][0-9A-F][0-9A-F][0-9A-F]?*) ;;
  *) plain=1 ;;
esac
case $path in -*) plain=1 ;; esac
if [ -e "$path" ] && [ ! -f "$path" ] || [ -L "$path" ]; then plain=1; fi

# Sends this call to the spool's server, which it starts if there is none, and prints the answer.
ask() {
  if [ ! -p "$spool/replies" ]; then
    mkfifo "$spool/requests" "$spool/replies" || return
    started=1
  fi
  # A pipe that is open for both reading and writing never makes its opener wait.
  exec 4<>"$spool/requests" 5<>"$spool/replies" 6<"$spool/replies"
  if [ -n "${started-}" ]; then
    launch "$spool" "$@" <&4 >&5 2>/dev/null 3>&- 6<&- &
  fi
  # Now only the server holds the writing end, so the loop ends if it does.
  exec 5>&-
  printf '%s\0' $$ "$options" "$name" "$path" >&4
  while read -r caller answer <&6; do
    case $caller/$answer in
      $$/say\ *) printf 'walpress: %s\n' "${answer#say }" >&3 ;;
      $$/*) printf %s "$answer" && return ;;
    esac
  done
}

# One spool for each set of options, and one caller at a time in it.
enter_spool() {
  IFS=$newline
  for variable in $(export -p); do
    case $variable in *WALPRESS_*) options=$options$newline$variable ;; esac
  done
  unset IFS
  sum=$(printf %s "$options" | cksum) || return
  case $path in
    */RECOVERYXLOG | */RECOVERYHISTORY) beside=1 spool=${path%/*}/.walpress-restore-${sum% *} ;;
    *) beside='' spool=${TMPDIR:-/tmp}/walpress-restore-${sum% *} ;;
  esac
  [ -d "$spool" ] || mkdir "$spool"
  # shellcheck disable=SC3067 # Every sh in use has -O.
  [ -O "$spool" ] && [ ! -L "$spool" ] || return
  # The first in the list has the spool, and empties the list when it is done.
  echo $$ >>"$spool/callers" && read -r holder <"$spool/callers" || return
  [ "$holder" != $$ ] || return 0
  kill -0 "$holder" || rm -rf "$spool"
  return 1
}

# Outside pg_wal the spool may be on another file system, where mv copies.
deliver() {
  if [ -n "$beside" ]; then
    mv -f -- "$1" "$path"
  elif ! { mv -f -- "$1" "$path.$$" && mv -f -- "$path.$$" "$path"; }; then
    rm -f -- "$path.$$"
    return 1
  fi
}

if [ -z "$plain" ] && enter_spool 2>/dev/null; then
  answer=$(ask "$@" 3>&2 2>/dev/null)
  case $answer in
    file\ *) deliver "$spool/${answer#file }" 2>/dev/null && verdict=0 ;;
    absent) verdict=1 ;;
  esac
  if [ $verdict != 126 ]; then
    true 2>/dev/null >"$spool/callers"
    exit
  fi
  rm -rf "$spool" 2>/dev/null
  [ "$answer" != failed ] || exit
fi

launch plain "$@" &
child=$!
wait $child
case $? in
  100) verdict=0 ;;
  101) verdict=1 ;;
  126) ;;
  *) echo "walpress: restore did not get as far as an answer" >&2 ;;
esac
exit
