"""Every kind of network, in the order that a course meets them."""

from typing import TYPE_CHECKING, Annotated, Union

from pydantic import Field

from app.engine.backprop import Backprop
from app.engine.competitive import Competitive
from app.engine.elman import Elman
from app.engine.hebbian import Hebbian
from app.engine.hopfield import Hopfield
from app.engine.kohonen import Kohonen
from app.engine.model import Model
from app.engine.perceptron import Perceptron
from app.engine.trace import Trace
from app.engine.visnet import VisNet

_CLASSES: tuple[type[Model], ...] = (
    Perceptron,
    Backprop,
    Hebbian,
    Kohonen,
    Competitive,
    Hopfield,
    Trace,
    VisNet,
    Elman,
)

MODELS: dict[str, type[Model]] = {model.model_fields["kind"].default: model for model in _CLASSES}

if TYPE_CHECKING:
    AnyModel = Model
else:
    AnyModel = Annotated[Union[_CLASSES], Field(discriminator="kind")]  # noqa: UP007
