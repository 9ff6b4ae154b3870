"""Which parts have stopped working, so that the person hears of each once, and once more when it is back."""


class Outages:
    """The current problem of each part, as the sentence that announced it."""

    def __init__(self) -> None:
        self._problems: dict[str, str] = {}

    @property
    def problems(self) -> list[str]:
        return [problem for _, problem in sorted(self._problems.items())]

    def update(self, part: str, problem: str, recovery: str) -> str:
        """Records that `part` has this problem, or none. Returns the sentence to say, or "" if nothing changed."""
        if bool(problem) == (part in self._problems):
            return ""
        if problem:
            self._problems[part] = problem
            return problem
        del self._problems[part]
        return recovery
