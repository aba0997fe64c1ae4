#!/bin/sh
# Installs tfbridge as ROOT/bin/tfbridge: the released executable for this machine, checked against the release's
# checksums. Where there is none, cargo builds it, from CHECKOUT or else from the release's tag.
# Its arguments are REPOSITORY VERSION [ROOT [CHECKOUT]].
set -eu
repository=${1%/} version=$2 root=${3:-${CARGO_HOME:-$HOME/.cargo}} checkout=${4:-}

if [ -z "$repository" ]; then
  echo "error: tfbridge.toml does not say where tfbridge comes from" >&2
  echo "hint: set 'repository' under [tfbridge] to the URL of its Git repository, then run 'tfbridge regenerate'" >&2
  exit 1
fi

executable=tfbridge
case $(uname -s) in
  Linux) system=unknown-linux-musl ;;
  Darwin) system=apple-darwin ;;
  MINGW* | MSYS* | CYGWIN*) system=pc-windows-msvc executable=tfbridge.exe ;;
  *) system=other ;;
esac
archive=tfbridge-v$version-$(uname -m | sed 's/^arm64$/aarch64/')-$system.tar.gz

download() {
  curl --fail --silent --show-error --location --retry 3 --output "$work/$1" \
    --url "${repository%.git}/releases/download/v$version/$1"
}

sha256() {
  if command -v sha256sum > /dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
wanted=
if download checksums.txt; then
  wanted=$(awk -v name="$archive" '$2 == name { print $1 }' "$work/checksums.txt")
fi

if [ -n "$wanted" ]; then
  download "$archive"
  if [ "$(sha256 < "$work/$archive")" != "$wanted" ]; then
    echo "error: $archive does not have the checksum that its release lists" >&2
    exit 1
  fi
  (cd "$work" && tar -xzf "$archive" "$executable")
  mkdir -p "$root/bin"
  mv -f "$work/$executable" "$root/bin/$executable"
else
  echo "note: $repository offers no $archive, so tfbridge is built, which takes some minutes" >&2
  if [ -n "$checkout" ]; then
    cargo install --locked --root "$root" --path "$checkout"
  else
    cargo install --locked --root "$root" --git "$repository" --tag "v$version" tfbridge
  fi
fi
