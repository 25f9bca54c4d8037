#!/usr/bin/env bash
# Usage: install_test.sh BUILD_FOLDER installed|callers|grpcurl [PATH_OF_GRPCURL]
# Installs the build in a new folder, and uses it from there as docs/installing.md and
# docs/callers.md say.
set -euo pipefail
build=$1
typed_rules=$(realpath "$(dirname "$0")/typed_rules.py")
prefix=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null || true; rm -r "$prefix"' EXIT
cd "$prefix"
flock "$build" cmake --install "$build" --prefix "$prefix" >/dev/null
PATH=$prefix/bin:$PATH
examples=$prefix/share/doc/zermelo/examples
unset ZERMELO_SERVER http_proxy https_proxy HTTP_PROXY HTTPS_PROXY

# Usage: expect TEXT COMMAND...
expect() {
  local output
  output=$("${@:2}")
  [[ $output == *"$1"* ]] || {
    printf '%s\nprinted this, without "%s":\n%s\n' "${*:2}" "$1" "$output"
    exit 1
  }
}

start_server() {
  mkfifo log
  zermelod --listen 127.0.0.1:0 --log-level off 2>log &
  exec 3<log
  read -r -u 3 line
  address=${line##* }
}

completions() {
  COMP_WORDS=("$@")
  COMP_CWORD=$(($# - 1))
  COMPREPLY=()
  "_$1" "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
  echo "<${COMPREPLY[*]}>"
}

installed() {
  zermelo games kayles --source >mine.game
  expect "first player wins" zermelo solve mine.game
  expect "def move(" cat lib/python3/dist-packages/zermelo/{__init__.pyi,py.typed}
  expect "first player wins" zermelo solve "$typed_rules"
  expect '\-\-cell\-timeout' cat share/man/man1/zermelo.1
  expect '\-\-reconnect\-timeout' cat share/man/man1/zermelo.1
  expect '\-\-data\-dir' cat share/man/man8/zermelod.8
  # shellcheck source=packaging/completion.bash
  source share/bash-completion/completions/zermelo
  expect "<solve sweep>" completions zermelo s
  expect "<mine.game misere-nim>" completions zermelo solve mi
  expect "<--where>" completions zermelo sweep nim --wh
  expect "<watch>" completions zermelo jobs w
  expect "<--listen>" completions zermelod --li

  cmake -S "$examples/library" -B library -G Ninja -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
  ninja -C library >&2
  expect "can I win: 0
score -157, ending at 010011101
take 2
1 loses to 1
'4' is not a legal move" library/caller
}

callers() {
  start_server
  local answer=$'WINNER_SECOND plays 9\nscore -157 ending at 010011101'
  protoc -I include --python_out=. --grpc_out=. \
    --plugin=protoc-gen-grpc="$(command -v grpc_python_plugin)" include/zermelo/v1/*.proto
  # The installed stub must not hide the generated zermelo.v1.
  local opponent=(env PYTHONPATH=.:lib/python3/dist-packages /usr/bin/python3 -B "$examples/opponent.py" "$address")
  expect "The second player wins. The score is -157" "${opponent[@]}" binary-primes < <(yes $'0\n1')
  expect "The second player wins." "${opponent[@]}" nim 'heaps=[2, 2]' < <(yes $'1/1\n1')
  zermelo games tic-tac-toe --source >mine.game
  expect "The second player wins." "${opponent[@]}" mine.game < <(seq 0 8)
  expect "$answer" "$build/tests/example_caller" "$address"
}

# Runs the commands as the page has them.
grpcurl_examples() {
  ln -s "$1" bin/grpcurl
  start_server
  sed -n "/^grpcurl /,/SolverService/{s/127.0.0.1:50051/$address/;p}" \
    share/doc/zermelo/docs/callers.md >commands
  expect '"score": "-157"' bash -e commands
  expect '"reply"' bash -e commands
}

"${2/grpcurl/grpcurl_examples}" "${3-}"
