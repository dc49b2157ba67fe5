#!/bin/sh
# Run the tests on the Windows wheel, under Wine. `make test-windows` builds that wheel first.
set -eu
python=build/python-win-64-3.11
packages=$python/Lib/site-packages
export WINEPREFIX="$PWD/build/wine" WINEDEBUG=-all
unset PYTHONDONTWRITEBYTECODE # or each of thousands of processes would compile numpy again
# No prompts to install Mono or Gecko, no debugger after a crash, and Microsoft's own C library.
export WINEDLLOVERRIDES='mscoree=;mshtml=;winedbg.exe=d;ucrtbase=n,b'
export WINEPATH="Z:$PWD/$python;Z:$PWD/$python/Library/bin;Z:$PWD/build/gcc-win-64/Library/mingw-w64/bin"

if ! command -v wine > /dev/null; then
    [ "$(id -u)" = 0 ] && root= || root=sudo
    $root apt-get update -qq
    $root apt-get install -qq -y wine
fi
# A compiler for the programs that are judged. zig needs a kind of file lock that Wine lacks.
[ -d build/gcc-win-64 ] || micromamba create --yes --quiet --channel conda-forge \
    --platform win-64 -p "$PWD/build/gcc-win-64" m2w64-gcc
[ -d "$WINEPREFIX" ] || wine winecfg -v win10

install() {
    .venv/bin/pip install --quiet --disable-pip-version-check --no-compile --upgrade \
        --target "$packages" --platform win_amd64 --python-version 3.11 --only-binary :all: "$@"
}
wheel=$(ls -t dist/*cp311-win_amd64.whl | head -n 1)
# pip reads markers for this system, so what only Windows needs is named here.
[ -d "$packages/pytest" ] ||
    install "$wheel[gui,cluster]" colorama hypothesis mypy pytest "pytest-benchmark[histogram]" \
        networkx pandas scipy pytest-xdist
install --no-deps "$wheel"

# Python cannot start under Wine unless its streams are pipes.
{ : | wine "$python/python.exe" -m pytest -n 2 "$@" 2>&1 && echo 0 > build/wine-status || echo $? > build/wine-status; } | cat
exit "$(cat build/wine-status)"
