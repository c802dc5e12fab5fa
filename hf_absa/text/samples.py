"""Model-written reviews of many subjects, for whatever needs to see a model read ordinary text."""

from importlib.resources import files


def sample_reviews() -> list[str]:
    """The shortest first."""
    return sorted(files(__package__).joinpath("samples.txt").read_text("utf-8").splitlines(), key=len)
