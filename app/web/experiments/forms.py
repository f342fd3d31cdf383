"""From the page's forms to designs."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from app.errors import InputError, NotFoundError
from app.lab.experiments.design import Design
from app.lab.studies import STUDIES, designs
from app.web.errors import explain


def known_study(kind: str) -> type[Design]:
    if kind not in STUDIES:
        raise NotFoundError("kind", f"There is no such study. Choose from: {', '.join(STUDIES)}.")
    return STUDIES[kind]


def read_design(form: Mapping[str, Any]) -> Design:
    """Lists come flattened, as in vary.0.setting or runs.1."""
    fields: dict[str, Any] = {name: value for name, value in form.items() if "." not in name}
    if fields.get("kind") == "sweep":
        fields = {name: value for name, value in fields.items() if value != ""}
        factors = [
            {part: form.get(f"vary.{place}.{part}", "") for part in ("setting", "values")} for place in (0, 1)
        ]
        fields["vary"] = [factor for factor in factors if factor["setting"]]
    if fields.get("kind") == "comparison":
        addresses = [str(form.get(f"runs.{side}", "")) for side in (0, 1)]
        fields["runs"] = addresses
        fields["steps"] = [form.get(f"steps.{side}") or _step_in(addresses[side]) for side in (0, 1)]
    try:
        return designs.validate_python(fields)
    except ValidationError as error:
        problem = explain(error.errors(), fields.get("kind"))
        is_empty = problem.field.endswith("values") and "at least 1" in problem.message
        raise (
            InputError(problem.field, "There are no values. Type some, such as 1, 2, 4.")
            if is_empty
            else problem
        ) from None


def _step_in(address: str) -> str | None:
    """Step 0 is only where a run that has not been played yet is."""
    step = address.partition("step=")[2].partition("&")[0].strip()
    return None if step in ("", "0") else step
