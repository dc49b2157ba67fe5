#!/bin/sh
# The commands behind the pictures in this folder. Run them with: make gallery
set -eu
cd "$(dirname "$0")"
recurlab queens watch 6 --delay 0.25 --pixels 440 --out watch.gif
recurlab htree --delay 8ms --pixels 580 --out htree.gif
recurlab queens show 8 --unique --sheet --pixels 880 --out unique.png
recurlab queens show 8 --placed b4,d5 --pixels 440 --out nauck.png
recurlab mines play --size 13x14 --mines 14 --seed 4 --click g7 --delay 40ms --pixels 440 --out uncover.gif
recurlab mines play --size 13x14 --mines 30 --seed 8 --click g7 --odds --pixels 660 --out odds.png
printf '%s\n' d4 c3 e3 f6 b2 a1 h8 h7 |
    recurlab inarow play --computer hard --second --pixels 440 --out inarow.png > /dev/null
recurlab calls ../../examples/fib.py:fib 5 --out fib.png
python quarters.py quarters.png
scratch=$(mktemp -d)
python ../../examples/tutorial/race.py 2 "$scratch"
mv "$scratch/tutorial.png" .
rm -r "$scratch"
