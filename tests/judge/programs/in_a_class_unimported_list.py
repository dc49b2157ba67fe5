from boards import boards


class Solution:
    def solveNQueens(self, n: int) -> List[List[int]]:  # noqa: F821  # online judges supply it
        return [list(board) for board in boards(n)]
