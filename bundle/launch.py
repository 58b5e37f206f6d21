"""Start the bundle's two programs: one for a double click, and one for the command line."""

import io
import multiprocessing
import sys
from contextlib import redirect_stderr
from pathlib import Path


def run_without_console() -> int:
    """Run the command, and show any refusal in a dialog, since nobody would see it printed."""
    from svmstudio.app.cli.main import BAD_INPUT, main

    with redirect_stderr(io.StringIO()) as messages:
        status = main()
    if status == BAD_INPUT:
        report(messages.getvalue().rpartition("svmstudio: ")[2])
        return main([])  # Most remedies are in the window.
    return status


def report(message: str) -> None:
    from svmstudio.app.run.display_check import prepare_display
    from svmstudio.base.errors import DisplayError

    try:
        prepare_display()
    except DisplayError:
        # On Windows and macOS, PyInstaller shows an uncaught error in a dialog of its own.
        raise DisplayError(message) from None
    from svmstudio.app.run.application import show_refusal

    show_refusal(message)


if __name__ == "__main__":
    multiprocessing.freeze_support()  # A helper process does its work here, and exits.
    if Path(sys.executable).stem == "SVM Studio":
        sys.exit(run_without_console())
    from svmstudio.app.cli.main import main

    sys.exit(main())
