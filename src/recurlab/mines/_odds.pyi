import numpy as np
from numpy.typing import NDArray

def probabilities(view: NDArray[np.int8], total_mines: int) -> NDArray[np.float64]: ...
