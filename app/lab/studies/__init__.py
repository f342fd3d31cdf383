"""The ready-made studies, in the order that a course meets them."""

from typing import TYPE_CHECKING, Annotated, Union

from pydantic import Field, TypeAdapter

from app.lab.experiments.comparison import Comparison
from app.lab.experiments.design import Design
from app.lab.experiments.sweep import Sweep
from app.lab.studies.bias_variance import BiasVariance
from app.lab.studies.capacity import Capacity
from app.lab.studies.codes import Codes
from app.lab.studies.free_lunch import FreeLunch
from app.lab.studies.gates import Gates
from app.lab.studies.interference import Interference
from app.lab.studies.past_tense import PastTense
from app.lab.studies.separability import Separability
from app.lab.studies.sonar import Sonar
from app.lab.studies.turing import Turing

_CLASSES: tuple[type[Design], ...] = (
    Separability, Gates, Turing, Sonar, BiasVariance, FreeLunch, Codes, PastTense, Interference, Capacity,
)  # fmt: skip

STUDIES: dict[str, type[Design]] = {study.model_fields["kind"].default: study for study in _CLASSES}

if TYPE_CHECKING:
    AnyDesign = Design
else:
    AnyDesign = Annotated[Union[(Sweep, Comparison, *_CLASSES)], Field(discriminator="kind")]

designs: TypeAdapter[Design] = TypeAdapter(AnyDesign)
