"""Errors that a user can mend."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType


class AbsaError(ValueError):
    """A mistake in the input or the settings. The command line prints it without a traceback."""


class MissingDependencyError(AbsaError, ImportError):
    """An optional package or parser model is not installed."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put a file and line, or an input's index, before the cause of an error."""
    try:
        yield
    except AbsaError as error:
        raise AbsaError(f"{place}: {str(error).removesuffix('.')}.") from None


def import_extra(module: str, *, extra: str) -> ModuleType:
    """Import an optional module, or name the extra that provides it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise MissingDependencyError(
            f"{module} is not installed. It comes with hf_absa's '{extra}' extra: "
            f'run pip install "hf_absa[{extra}]"'
        ) from error
