"""Load the libraries that have no wheel for some computers. Each serves only one feature."""

from importlib import import_module
from types import ModuleType

from svmstudio.base.errors import InputError


class MissingLibraryError(InputError):
    """A feature needs a library that cannot be loaded on this computer."""


def require(library: str, feature: str, remedy: str) -> ModuleType:
    """Import a library, or refuse the feature that needs it."""
    try:
        return import_module(library)
    except (ImportError, OSError) as error:
        is_absent = isinstance(error, ModuleNotFoundError) and error.name == library
        cause = "is not available for this computer" if is_absent else f"did not load ({error})"
        raise MissingLibraryError(
            f"{feature} needs the library {library}, which {cause}. {remedy}"
        ) from None
