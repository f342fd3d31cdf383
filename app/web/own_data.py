"""The pages on which a table is uploaded, checked and given to a network, or a run is imported."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response, UploadFile
from fastapi.concurrency import run_in_threadpool

from app.data.tables import Reading, default_test_share
from app.runs.run_file import RunFile
from app.runs.spec import Spec
from app.runs.uploads import Upload, read_upload
from app.web.needs import TheLibrary
from app.web.pages import address_of
from app.web.rendering import fragment, page

router = APIRouter(include_in_schema=False)


def _go_to(address: str) -> Response:
    return Response(headers={"hx-redirect": address})


def _preview_address(request: Request, upload: Upload) -> str:
    return request.url_for("preview", upload_id=upload.id).path


@router.get("/data")
def choose_file(request: Request) -> Response:
    return page(request, "pages/data.html")


@router.post("/data")
def upload_table(request: Request, library: TheLibrary, file: UploadFile) -> Response:
    """Pasted cells come as a file too, since a form's text fields are limited to a megabyte."""
    upload = library.uploads.save(read_upload(file.file.read(), file.filename or "", Reading()))
    return _go_to(_preview_address(request, upload))


@router.get("/data/{upload_id}")
def preview(request: Request, upload_id: str, library: TheLibrary) -> Response:
    upload = library.uploads.load(upload_id)
    return page(request, "pages/preview.html", upload=upload, test_share=default_test_share(upload.table))


@router.post("/data/{upload_id}/reading")
async def correct(request: Request, upload_id: str, library: TheLibrary) -> Response:
    """Each correction is a new upload of the same file."""
    form = {name: str(value) for name, value in (await request.form(max_fields=4096)).items()}

    def reread() -> Response:
        old = library.uploads.load(upload_id)
        new = library.uploads.save(read_upload(old.content, old.title, _corrected(old, form)))
        return fragment(
            "panels/reading.html",
            upload=new,
            test_share=form.get("test_share", default_test_share(new.table)),
        )

    return await run_in_threadpool(reread)


def _corrected(upload: Upload, form: dict[str, str]) -> Reading:
    table, decimal = upload.table, form.get("decimal") or None
    # Another sheet or header row has other columns, to which the old choices do not apply.
    if form.get("sheet", table.sheet) != table.sheet:
        return Reading(sheet=form["sheet"])
    if form.get("header", "").strip() != str(table.header):
        return Reading.model_validate(
            {"sheet": table.sheet, "header": form.get("header") or None, "decimal": decimal}
        )
    types, roles = dict(upload.reading.types), dict(upload.reading.roles)
    for place, column in enumerate(table.columns):
        if (chosen := form.get(f"type-{place}", column.type)) != column.type:
            types[column.name] = chosen  # type: ignore[assignment]
        if (chosen := form.get(f"role-{place}", column.role)) != column.role:
            # Once one role is set by hand, the rest stay as they are shown.
            roles = {each.name: each.role for each in table.columns} | roles | {column.name: chosen}  # type: ignore[assignment]
    return Reading.model_validate(
        {"sheet": table.sheet, "header": table.header, "decimal": decimal, "types": types, "roles": roles}
    )


@router.post("/data/{upload_id}/train")
def train(
    request: Request,
    upload_id: str,
    library: TheLibrary,
    kind: Annotated[str, Form()],
    test_share: Annotated[str | None, Form()] = None,
) -> Response:
    spec = Spec.model_validate({"model": {"kind": kind}, "data": {"id": upload_id, "test_share": test_share}})
    return _go_to(address_of(request, library.create(spec)))


@router.post("/import")
def import_run(request: Request, library: TheLibrary, file: UploadFile) -> Response:
    run = library.import_run(RunFile.read(file.file.read()))
    return _go_to(address_of(request, run, run.origin.step))
