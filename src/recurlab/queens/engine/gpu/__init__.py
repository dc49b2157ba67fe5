"""The join on NVIDIA cards. Its units and their counts are those of the CPU's join.

engine.py    its entry in the list of engines
cards.py     which cards there are, or why there are none
startup.py   check each card against the CPU, and share out its memory
join.py      count and measure units on one card
listing.py   stage 1: each half's keys, with kernels/list.cu
pairing.py   stages 2 to 4: split the lists and count their pairs, with the other kernels
device.py    memory, copies and launches, through CuPy
shapes.py    the structs that the host and the kernels share
"""
