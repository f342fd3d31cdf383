"""Server settings. Each can be given as a variable such as CONNECTARIUM_PORT."""

from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field, HttpUrl
from pydantic_settings import BaseSettings, SettingsConfigDict


def _local_database() -> str:
    return f"sqlite:///{user_data_path('connectarium', appauthor=False) / 'connectarium.db'}"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="CONNECTARIUM_")

    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=0, le=65535)
    workers: int = Field(default=1, ge=1)
    browser: bool = True
    public_url: HttpUrl | None = None
    database_url: str = Field(default_factory=_local_database)
    lessons: Path | None = None  # a folder of lessons, in place of the built-in course
