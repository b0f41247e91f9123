# shellcheck shell=sh disable=SC2034,SC2154
# The part of bin/tarn that only a checkout needs. It uses $root, say and fail from there, and sets
# $jars and $built for it.
#
# Each build gets a folder of its own under target/launcher and never changes afterwards, so a
# running server keeps its jars. The link `current` names the latest.

builds=$root/target/launcher
lock=$builds/lock

# Sets $jars to a folder of jars that are as new as the sources.
find_or_build_jars() {
  if needs_build; then
    take_lock
    # Whoever held the lock may have built. Sources dated in the future don't count, or every
    # command would build again.
    touch "$builds/now"
    if needs_build ! -newer "$builds/now"; then
      build
      built=yes
      remove_unused_builds
    fi
    rm -f "$lock"
    trap - EXIT HUP INT TERM
  fi
  jars=$builds/$(readlink "$builds/current")/lib
}

# Arguments are further tests for find. Folders count too: deleting a file changes only its folder.
needs_build() {
  [ -f "$builds/current/started" ] || return 0
  [ -n "$(find "$root/pom.xml" "$root"/*/pom.xml "$root"/*/src/main "$root/cli/src/assembly" \
    -newer "$builds/current/started" "$@" 2>/dev/null)" ]
}

# The lock is a link to its owner's process id: making one is atomic everywhere.
take_lock() {
  mkdir -p "$builds" 2>/dev/null && [ -w "$builds" ] ||
    fail "Tarn has to be built, but $builds cannot be written."
  waiting=
  until refusal=$(LC_ALL=C ln -s "$$" "$lock" 2>&1); do
    case $refusal in
      *exists*) ;;
      *) fail "Tarn has to be built, but $refusal" ;;
    esac
    owner=$(readlink "$lock") || { sleep 1 && continue; }
    if has_ended "$owner" && mkdir "$builds/abandoned.$owner" 2>/dev/null; then
      # Only the one waiter that made the folder gets here, so none removes a successor's lock.
      [ "$(readlink "$lock")" != "$owner" ] || rm -f "$lock"
    else
      [ -n "$waiting" ] || say "Waiting for process $owner to build Tarn. If it is not doing so, remove $lock."
      waiting=yes
      sleep 1
    fi
  done
  maven=
  trap '[ -z "$maven" ] || kill "$maven" 2>/dev/null || :; rm -f "$lock"' EXIT
  trap 'exit 129' HUP
  trap 'exit 130' INT
  trap 'exit 143' TERM
}

# In a container, a later command often gets the very id of one that was killed.
has_ended() {
  [ "$1" = "$$" ] || ! kill -0 "$1" 2>/dev/null
}

build() {
  command -v mvn >/dev/null ||
    fail "Tarn has to be built, and Maven was not found. Install it, so that mvn is on PATH."
  if [ -L "$builds/current" ]; then
    say "Building Tarn again, since its sources have changed..."
  else
    say "Building Tarn. The first time can take a few minutes, while Maven downloads libraries..."
  fi
  fresh=build.$(date +%Y%m%d%H%M%S).$$
  log=$builds/maven.log
  mkdir "$builds/$fresh"
  # Made first, so that a source edited during the build is newer.
  touch "$builds/$fresh/started"
  # Maven would keep the copy of a resource that has been deleted.
  rm -rf "$root"/*/target/launcher

  : >"$log"
  (cd "$root" && exec mvn -B -Dstyle.color=never -Dlauncher -pl cli -am package) </dev/null >"$log" 2>&1 &
  maven=$!
  show_progress
  status=0
  wait "$maven" || status=$?
  maven=
  if [ "$status" -ne 0 ]; then
    rm -rf "${builds:?}/$fresh"
    { grep '^\[ERROR\] .' "$log" || cat "$log"; } | head -n 20 >&2
    fail "The build failed. Maven's whole output is in $log."
  fi

  mv "$root/cli/target/launcher/tarn/lib" "$builds/$fresh/lib"
  ln -sfn "$fresh" "$builds/current"
}

# Names each module as Maven reaches it, until Maven ends.
show_progress() {
  shown=
  while kill -0 "$maven" 2>/dev/null; do
    module=$(sed -n 's/^\[INFO\] Building \(tarn-[a-z]*\) .*\(\[[0-9]*\/[0-9]*\]\)$/\2 \1/p' "$log" | tail -n 1)
    [ "$module" = "$shown" ] || say "  $module"
    shown=$module
    sleep 1
  done
}

# A build is in use if some process has it on its command line.
remove_unused_builds() {
  rm -rf "$builds"/abandoned.*
  running=$(ps -A -ww -o args= 2>/dev/null || cat /proc/[0-9]*/cmdline 2>/dev/null | tr '\0' ' ')
  [ -n "$running" ] || return 0
  for old in "$builds"/build.*; do
    case "$running /$fresh/" in
      *"/${old##*/}/"*) ;;
      *) rm -rf "$old" ;;
    esac
  done
}
