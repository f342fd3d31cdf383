"""Uploaded tables. An upload is a file and one way of reading it, and never changes."""

import hashlib
import threading
from dataclasses import dataclass

import sqlalchemy as sa
from cachetools import LRUCache

from app import limits
from app.data.tables import Reading, Table, read_table
from app.runs.database import files, uploads
from app.runs.run import new_id
from app.runs.store import find, insert_once


@dataclass(frozen=True, eq=False)
class Upload:
    id: str
    title: str
    content: bytes
    reading: Reading
    table: Table


def read_upload(content: bytes, title: str, reading: Reading) -> Upload:
    printable = "".join(filter(str.isprintable, title))[: limits.NAME_LENGTH]
    return Upload(new_id(), printable or "Your table", content, reading, read_table(content, reading))


class UploadStore:
    def __init__(self, engine: sa.Engine) -> None:
        self._engine = engine
        self._lock = threading.Lock()
        self._recent: LRUCache[str, Upload] = LRUCache(
            limits.UPLOAD_BYTES, getsizeof=lambda upload: len(upload.content)
        )

    def save(self, upload: Upload) -> Upload:
        digest = hashlib.sha256(upload.content).hexdigest()
        insert_once(self._engine, files, digest, lambda: {"content": upload.content})
        row = {
            "id": upload.id,
            "file": digest,
            "title": upload.title,
            "reading": upload.reading.model_dump_json(),
        }
        with self._engine.begin() as connection:
            connection.execute(uploads.insert(), row)
        return self._remember(upload)

    def load(self, upload_id: str) -> Upload:
        with self._lock:
            if upload := self._recent.get(upload_id):
                return upload
        with self._engine.connect() as connection:
            row = find(connection, uploads, upload_id, "uploaded table")
            content = connection.execute(
                sa.select(files.c.content).where(files.c.digest == row.file)
            ).scalar_one()
        reading = Reading.model_validate_json(row.reading)
        return self._remember(Upload(row.id, row.title, content, reading, read_table(content, reading)))

    def _remember(self, upload: Upload) -> Upload:
        with self._lock:
            self._recent[upload.id] = upload
        return upload
