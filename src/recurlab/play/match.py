"""A game of k in a row between two people, or a person and the computer."""

from copy import deepcopy
from random import Random

from recurlab import inarow
from recurlab.checks.arguments import Square
from recurlab.errors import RecurlabError
from recurlab.inarow.computer import THINKING_SECONDS, choose_move, require_playable
from recurlab.inarow.grid import SYMBOLS, Player
from recurlab.inarow.solving import require_solvable
from recurlab.text.notation import square_name

_PROSPECTS = {
    "win": "wins by force",
    "draw": "holds the draw",
    "loss": "holds out longest, though perfect play beats it",
    "unknown": "looks best",
}


class Match:
    def __init__(
        self, game: inarow.Game, level: str | None, computer_first: bool, seed: int
    ) -> None:
        """With no level, two people play."""
        if level:
            require_playable(game, level)
        self.game = game
        self._level = level
        self._chance = Random(seed)
        self._computer: Player | None = (1 if computer_first else 2) if level else None

    @property
    def computers_turn(self) -> bool:
        return self.game.to_move == self._computer and not self.game.is_over

    def name(self, square: Square) -> str:
        return square_name(square, self.game.grid.rows)

    def play(self, square: Square) -> None:
        if self.game.grid[square]:
            raise RecurlabError(f"{self.name(square)} is taken")
        self.game.play(*square)

    def undo(self) -> None:
        """Take back a person's last move, and the computer's reply to it."""
        opening_moves = 1 if self._computer == 1 else 0
        if len(self.game.moves) <= opening_moves:
            raise RecurlabError("there is no move to undo")
        self.game.undo()
        if self.computers_turn:
            self.game.undo()

    def restart(self) -> None:
        self.game = inarow.Game(self.game.grid.rows, self.game.grid.columns, self.game.k)

    # These two think about a copy, so the game may change meanwhile.

    def computers_move(self) -> Square:
        assert self._level
        return choose_move(deepcopy(self.game), self._level, self._chance)

    def hint(self) -> tuple[Square, str]:
        require_solvable(self.game)
        outcome, move = inarow.solve(deepcopy(self.game), seconds=THINKING_SECONDS)
        if move is None:
            raise RecurlabError("the game is over")
        return move, f"{self.name(move)} {_PROSPECTS[outcome]}"

    def state(self) -> str:
        winner = self.game.winner
        if not self.game.is_over:
            return "Thinking…" if self.computers_turn else f"{SYMBOLS[self.game.to_move]} to move"
        if not winner:
            return "A draw."
        if not self._computer:
            return f"{SYMBOLS[winner]} wins!"
        return "The computer wins." if winner == self._computer else "You win!"
