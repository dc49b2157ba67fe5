import numpy as np
from numpy.typing import NDArray

def lay(
    rows: int, columns: int, n: int, start: int, free: NDArray[np.uint32], seed: int, passes: int
) -> NDArray[np.bool] | None: ...
