"""Compile the GPU's kernels with NVRTC, for each kind of card that they run on."""

import sys

from cupy.cuda import nvrtc

from recurlab.queens.engine.gpu import device

OLDEST = 80


def complaints(architecture, slices):
    """A warning counts too."""
    program = nvrtc.createProgram(device.source(), "kernels.cu", [], [])
    try:
        nvrtc.compileProgram(program, [*device.options(slices), f"-arch=sm_{architecture}"])
    except nvrtc.NVRTCError as error:
        return f"{nvrtc.getProgramLog(program)}{error}"
    return nvrtc.getProgramLog(program).strip("\0 \n")


if __name__ == "__main__":
    for architecture in (each for each in nvrtc.getSupportedArchs() if each >= OLDEST):
        if said := complaints(architecture, 4) or complaints(architecture, 8):
            sys.exit(said)
        print(f"The kernels compile for sm_{architecture}.")
