"""Run the command line for `python -m svmstudio`."""

import sys

from svmstudio.app.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
