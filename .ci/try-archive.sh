#!/usr/bin/env bash
# Runs the README's commands from the release archive, as a user meets it: unpacked elsewhere, in a
# read-only folder with a space in its name, through a link, and not as root.
#
#   .ci/try-archive.sh ARCHIVE ENVIRONMENT...     each a conda environment with Java in it
set -euo pipefail

scratch=$(mktemp -d)
server=
trap '[ -z "$server" ] || kill "$server"; chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
chmod 755 "$scratch"
installed="$scratch/with space"
mkdir "$installed"
tar -xzf "$1" -C "$installed" --strip-components=1
chmod -R a-w "$installed"
shift

for file in LICENSE NOTICE THIRD-PARTY.txt; do
  test -s "$installed/$file"
done

# Prints the README's blocks in the language $1.
fenced() {
  sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$installed/README.md"
}

user=()
[ "$(id -u)" != 0 ] || user=(setpriv --reuid 65534 --regid 65534 --clear-groups)

for java in "$@"; do
  home=$(mktemp -d -p "$scratch")
  chmod 777 "$home"
  cd "$home"
  # The user may not be able to reach the original.
  cp -a "$java/." java
  mkdir bin
  ln -s "$installed/bin/tarn" bin/tarn
  ln -s "$installed/samples" samples
  as_user=("${user[@]}" env -i "HOME=$home" "PATH=/usr/bin:/bin" "JAVA_HOME=$home/java/lib/jvm" TARN_PORT=0 sh -ec)

  "${as_user[@]}" 'bin/tarn --prepare && TARN_JAVA_OPTS=-Xshare:on bin/tarn --version'
  "${as_user[@]}" "$(fenced sh | grep -E '^bin/tarn (table|sql)')" | tail -n "$(fenced text | wc -l)" | diff <(fenced text) -

  "${as_user[@]}" "exec $(fenced sh | grep '^bin/tarn serve')" >announced &
  server=$!
  until [ -s announced ]; do
    kill -0 "$server"
    sleep 0.1
  done
  path=$(fenced sh | sed -n 's|^curl http://[^/]*||p')
  curl --fail --silent --noproxy '*' "$(sed 's/.* at //' announced)$path" | grep -q order_id
  kill "$server"
  wait "$server"
  server=
  echo "The archive works on $(grep JAVA_VERSION= java/lib/jvm/release)."
done
