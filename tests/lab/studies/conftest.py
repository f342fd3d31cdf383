import pytest

from app.lab.experiments.conduct import outcomes_of
from app.lab.studies import designs
from app.runs.library import Library


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    return Library(f"sqlite:///{tmp_path_factory.mktemp('studies') / 'runs.db'}")


@pytest.fixture(scope="session")
def study(library):
    """A study's design and outcomes."""

    def carry_out(kind, **settings):
        design = designs.validate_python({"kind": kind, **settings})
        return design, outcomes_of(design, library)

    return carry_out
