"""How someone is looking at a run. It travels with each request, so the server keeps no cursor."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, Json

from app.data.columns import Cells
from app.fields import Index, Name


def _pair(separator: str) -> BeforeValidator:
    def split(value: Any) -> Any:
        value = value[0] if isinstance(value, list) and len(value) == 1 else value
        return value.split(separator) if isinstance(value, str) else value

    return BeforeValidator(split)


Pixels = Annotated[int, Field(ge=120, le=2400)]
Size = Annotated[tuple[Pixels, Pixels], _pair("x")]
UnitName = Annotated[tuple[Index, Index], _pair(".")]
Stride = Literal["phase", "pattern", "epoch"]


class View(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    step: int = 0
    phase: Index | None = Field(default=None, description="A phase of the step; by default, the whole of it.")
    tab: Literal[
        "step", "patterns", "weights", "probe", "recall", "continue", "inside", "confusion", "history"
    ] = "step"
    plot: Name = Field(default="", description="The output picture; by default, the model's first.")
    curve: Literal["", "error", "log", "accuracy"] = Field(
        default="", description="By default, the model's choice."
    )
    notation: Literal["threshold", "bias"] = "threshold"
    discrete: bool = Field(
        default=False, description="Show only which side of the boundary each point is on."
    )
    unit: UnitName | None = Field(
        default=None, description="level.index of the unit whose arithmetic comes first."
    )
    zoom: UnitName | None = Field(default=None, description="level.index of a unit whose map fills the plot.")
    probe: Json[Cells] | None = Field(
        default=None, description="An input to show the network without learning."
    )
    row: Index | None = Field(default=None, description="A pattern to show the network without learning.")
    recall: Index = Field(default=0, description="Units updated since the cue.")
    prefix: str = Field(default="", max_length=20_000, description="The beginning of a sequence to continue.")
    draw: Index = Field(default=0, description="The seed for continuing it.")
    inside: Name = Field(default="activations", description="The analysis on the Inside tab.")
    level: Index | None = Field(default=None, description="The level that it analyses.")
    anchor: Index | None = Field(default=None, description="The step from which it takes its axes.")
    page: Index = 0
    handles: bool = Field(default=False, description="Let the pointer pick out points.")
    network_size: Size = (716, 332)
    plot_size: Size = (356, 332)
    curve_size: Size = (356, 150)
    detail_size: Size = (716, 230)

    def lasting(self) -> dict[str, Any]:
        """The choices that belong in a link, unlike the size of a window or a passing probe."""
        kept = {"phase", "tab", "plot", "curve", "notation", "discrete", "inside", "level"}
        return self.model_dump(include=kept, exclude_defaults=True)
