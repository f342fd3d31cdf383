"""Looking inside a network, watching a cue settle, and continuing a sequence."""

from typing import Annotated

from fastapi import APIRouter, Path, Query, Request, Response
from pydantic import Field

from app import limits
from app.data.columns import Cells, encode_rows
from app.errors import NotFoundError
from app.fields import Declared, Index, Seed
from app.lab.analyses import ANALYSES, Finding, Subject
from app.lab.items import checked_level
from app.lab.sequences import continuation
from app.runs.replay import Job
from app.runs.snapshot import snapshot
from app.web.api.answers import Answer
from app.web.needs import TheRun, TheSnapshot, TheWorkshop

router = APIRouter(prefix="/runs/{run_id}/steps/{n}", tags=["inside"])


@router.get("/inside/{analysis}", response_model=Finding)
async def look_inside(
    request: Request,
    run: TheRun,
    now: TheSnapshot,
    workshop: TheWorkshop,
    analysis: Annotated[str, Path(json_schema_extra={"enum": list(ANALYSES)})],
    level: Annotated[
        Index | None, Query(description="0 is the inputs. By default, the last hidden level.")
    ] = None,
    anchor: Annotated[
        int | None, Query(description="Take the axes from this step, to compare steps.")
    ] = None,
) -> Response:
    if analysis not in ANALYSES:
        raise NotFoundError("analysis", f"There is no such analysis. Choose from: {', '.join(ANALYSES)}.")

    def job() -> Job[str]:
        then = None if anchor is None else (yield from snapshot(run, run.checked_step(anchor, "anchor")))
        return ANALYSES[analysis](Subject(now, checked_level(now, level), then)).model_dump_json()

    return Response(await workshop.finish(job(), request), media_type="application/json")


class Cue(Declared):
    cue: Cells = Field(description="In the patterns' coding. Halfway between off and on means unknown.")


class RecallAnswer(Answer):
    """An entry for each update of a unit. `energies` has the cue's first."""

    units: list[int]
    nets: list[float]
    values: list[float]
    energies: list[float]
    settled: list[float]


@router.post("/recall")
def recall(given: Cue, now: TheSnapshot) -> RecallAnswer:
    cue = encode_rows(now.run.dataset.about.input_columns, [given.cue], "cue")[0]
    found = now.run.model.recall(now.state, cue)
    columns = {name: getattr(found, name).tolist() for name in ("units", "nets", "values", "energies")}
    return RecallAnswer(**columns, settled=found.after(cue, len(found.units)).tolist())


class Prefix(Declared):
    prefix: str = Field(max_length=20_000)
    length: int = Field(default=20, ge=0, le=limits.PREFIX_SYMBOLS, description="How many items to generate.")
    seed: Seed = 0


class ContinuationAnswer(Answer):
    next: dict[str, float] = Field(
        description="The chance of each item after the prefix, the likeliest first."
    )
    generated: str


@router.post("/continue")
def continue_sequence(given: Prefix, now: TheSnapshot) -> ContinuationAnswer:
    return ContinuationAnswer(**continuation(now, given.prefix, given.length, given.seed)._asdict())
