"""The colour split on NVIDIA cards. Its units and their counts are those of the CPU's.

engine.py    its entry in the list of engines
cards.py     which cards there are, or why there are none
startup.py   check each card against the CPU, and share out its memory
counter.py   count a unit: the light colour, the weights, and then the heavy colour
quarters.py  a unit, as each colour's two quarters
tuning.py    which kernel takes a colour, and how deeply its stream is thinned
lists.py     list a quarter's placements, with kernels/list.cu
meeting.py   let two lists meet, with kernels/meet.cu and the files that it builds on
device.py    memory, copies and launches, through CuPy
shapes.py    the structs that the host and the kernels share
"""
