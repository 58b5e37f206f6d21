"""Define the project's errors and warnings. Every message names a cause and a remedy."""


class InputError(ValueError):
    """The data, an option or a file cannot be used, or the problem has no solution."""

    def __init__(self, message: str, *, brief: str = "") -> None:
        """`brief` says the same without the fine print, for a place where a beginner reads it."""
        super().__init__(message)
        self.brief = brief or message


class ConvergenceWarning(UserWarning):
    """The solver stopped before the KKT conditions held to the tolerance."""


class DisplayError(RuntimeError):
    """This computer cannot open a window."""


class InternalError(RuntimeError):
    """A fault in the app spoilt work that nobody was watching, such as drawing a picture."""
