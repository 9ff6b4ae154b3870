"""What has stopped working, so that the person hears of it once, and once more when it is over."""


class Outages:
    def __init__(self) -> None:
        self._problems: dict[str, str] = {}

    @property
    def problems(self) -> list[str]:
        return [problem for _, problem in sorted(self._problems.items())]

    def news(self, part: str, problem: str, recovery: str) -> str:
        """What to say now that `part` has this problem, or none. Mostly that is nothing."""
        if bool(problem) == (part in self._problems):
            return ""
        if problem:
            self._problems[part] = problem
            return problem
        del self._problems[part]
        return recovery
