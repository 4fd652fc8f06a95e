"""Compiles many uses at once against one side's headers, and tells which of them fail."""

from scraper.changes.compiling.headers import Headers
from scraper.changes.compiling.use import Use
from scraper.compiler.messages import Error, numbered
from scraper.compiler.workspace import Run

_MOST_ROUNDS = 4


class Trials:
    """The runs of uses against some headers. Each use has a number.

    After `failures`, `untraced` has the errors for which the compiler named no use.
    """

    def __init__(self, headers: Headers) -> None:
        self._headers = headers
        self.untraced: set[str] = set()

    def failures(self, uses: dict[int, Use], *, is_sound: bool) -> tuple[dict[int, Error], set[int]]:
        """Compile uses after the sound headers or after all. Return their errors, and those that pass.

        An error in a template is reported only for its first use, so the other uses are compiled again. If
        it comes again, the uses of that whole class are given up. They neither fail nor pass.
        """
        failed: dict[int, Error] = {}
        left = dict(uses)
        for _ in range(_MOST_ROUNDS if uses else 0):
            run = self._with_uses(left, is_sound=is_sound)
            if run.stopped_in is not None:
                return failed, set()
            if is_sound:
                self.untraced = _untraced(run)
            errors = {e.piece: e for e in reversed(run.errors) if e.piece is not None and e.piece in left}
            known = {error.message for error in failed.values()}
            hiding = {number: error for number, error in errors.items() if not error.is_in_piece}
            given_up = {left[number].group for number, error in hiding.items() if error.message in known}
            failed |= {n: e._replace(message=e.message.replace(_ending(n), "")) for n, e in errors.items()}
            left = {n: use for n, use in left.items() if n not in errors and use.group not in given_up}
            if not hiding:
                return failed, set(left)
        doubtful = {uses[number].group for number, error in failed.items() if not error.is_in_piece}
        return failed, {number for number, use in left.items() if use.group not in doubtful}

    def cause_of(self, message: str, uses: dict[int, Use]) -> int | None:
        """Return the number of the use that leads to an untraced error. It is found by halving the uses."""
        suspects = list(uses)
        while len(suspects) > 1:
            first, second = suspects[: len(suspects) // 2], suspects[len(suspects) // 2 :]
            suspects = first if message in self.untraced_with({n: uses[n] for n in first}) else second
        return next((n for n in suspects if message in self.untraced_with({n: uses[n]})), None)

    def untraced_with(self, uses: dict[int, Use]) -> set[str]:
        """Compile uses after the sound headers, and return the errors for which the compiler names no use."""
        return _untraced(self._with_uses(uses, is_sound=True))

    def _with_uses(self, uses: dict[int, Use], *, is_sound: bool) -> Run:
        pieces = (numbered(number, use.code.replace("@", _ending(number))) for number, use in uses.items())
        return self._headers.followed_by("".join(pieces), is_sound=is_sound)


def _untraced(run: Run) -> set[str]:
    return {error.message for error in run.errors if error.piece is None}


def _ending(number: int) -> str:
    """Return what keeps the names in one use apart from those in the others."""
    return f"_of_use_{number}"
