#!/bin/sh
# Install the last commit as users do, outside the checkout, and run a short benchmark.
set -eu
checkout=$(pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

git clone --quiet "$checkout" source
"$checkout/.venv/bin/python" -m build --outdir dist source > build.log  # the wheel from the sdist

for package in "$scratch"/dist/*.whl "git+file://$checkout"; do
    rm -rf environment results
    "${PYTHON:-python3}" -m venv environment
    environment/bin/pip install --quiet --disable-pip-version-check "$package"
    ls environment/lib/*/site-packages/recurlab/py.typed > /dev/null
    ls environment/lib/*/site-packages/recurlab/queens/_join.pyi > /dev/null
    environment/bin/recurlab bench --budget 0.5 | tail -n 1
    test -s results/local/*/report.html
    echo "Installed and ran: ${package##*/}"
done
