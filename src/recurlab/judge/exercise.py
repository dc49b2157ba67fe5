"""What each exercise fills in."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from recurlab.errors import RecurlabError
from recurlab.judge.desk import Desk
from recurlab.judge.submission import Submission
from recurlab.judge.verdict import Verdict

STARTERS = Path(__file__).with_name("starters")


class Exercise(NamedTuple):
    """Its starter is the folder of that name in starters/."""

    name: str
    judge: Callable[[Submission, Desk], Verdict]
    """It may raise VerdictError instead."""

    def write_starter(self, language: str, folder: Path) -> list[Path]:
        """If any of its files is there already, none is written."""
        originals = sorted((STARTERS / self.name).glob("*.[ch]" if language == "c" else "*.py"))
        texts = {file.name: file.read_text("utf-8") for file in originals}
        if language == "c":
            texts["Makefile"] = self._makefile(" ".join(texts))
        files = {folder / name: text for name, text in texts.items()}
        if taken := [str(path) for path in files if path.exists() or path.is_symlink()]:
            raise RecurlabError(f"nothing was written, as it would overwrite {', '.join(taken)}")
        folder.mkdir(parents=True, exist_ok=True)
        for path, text in files.items():
            with path.open("x", encoding="utf-8") as file:
                file.write(text)
        return list(files)

    def _makefile(self, files: str) -> str:
        name = self.name
        return (
            f"CFLAGS = -std=c11 -Wall -Wextra -g\n\n{name}: {files}\n"
            f"\t$(CC) $(CFLAGS) $(filter %.c,$^) -o $@ -lm\n\n"
            f"judge:\n\trecurlab judge {name} {name}.c\n\n"
            f"clean:\n\trm -f {name}\n\n.PHONY: judge clean\n"
        )
