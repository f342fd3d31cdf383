"""What is available: the models and the built-in tasks."""

from functools import cache
from typing import Any

from fastapi import APIRouter
from pydantic import Field

from app.data.tasks import TASKS, TaskData
from app.engine.registry import MODELS
from app.web.api.answers import Answer

router = APIRouter(tags=["catalogue"])


class ModelAnswer(Answer):
    kind: str
    title: str
    summary: str
    settings: dict[str, Any] = Field(
        description="A JSON Schema for each. Some defaults give way to ones that suit the data."
    )
    tasks: list[str]


class TaskAnswer(Answer):
    name: str
    title: str
    sentence: str
    credit: str
    inputs: list[str]
    targets: list[str]
    patterns: int
    settings: dict[str, Any] = Field(description="The options that the task takes, with their defaults.")
    models: list[str] = Field(description="The kinds that it is meant for.")


@router.get("/models")
def list_models() -> list[ModelAnswer]:
    return [
        ModelAnswer(
            kind=kind,
            title=model.title,
            summary=model.summary,
            settings={
                name: schema
                for name, schema in model.model_json_schema()["properties"].items()
                if name != "kind"
            },
            tasks=[task.name for task in TASKS.values() if task.group in model.task_groups],
        )
        for kind, model in MODELS.items()
    ]


@router.get("/tasks")
def list_tasks() -> list[TaskAnswer]:
    return [_described(name) for name in TASKS]


@cache
def _described(name: str) -> TaskAnswer:
    task, dataset = TASKS[name], TaskData(name=name).dataset()
    return TaskAnswer(
        name=name,
        title=task.title,
        sentence=task.sentence,
        credit=dataset.about.credit,
        inputs=[column.name for column in dataset.about.input_columns],
        targets=[column.name for column in dataset.about.target_columns],
        patterns=len(dataset),
        settings=task.options,
        models=[kind for kind, model in MODELS.items() if task.group in model.task_groups],
    )
