"""The built-in tasks, and how a spec names one."""

from typing import Any, Self

from app.data.dataset import Dataset
from app.data.tasks import (
    bitmaps,
    clouds,
    codes,
    lists,
    logic,
    measured,
    motion,
    plane,
    sequences,
    things,
    verbs,
)
from app.data.tasks.task import Task, TaskOptions
from app.errors import InputError
from app.fields import Name

TASKS: dict[str, Task] = {
    task.name: task
    for module in (logic, plane, codes, verbs, lists, clouds, bitmaps, motion, sequences, things, measured)
    for task in module.TASKS
}


class TaskData(TaskOptions):
    """A built-in task. `GET /api/tasks` lists them with the options that each takes."""

    name: Name

    @property
    def task(self) -> Task:
        if self.name not in TASKS:
            raise InputError("data.name", f"There is no task “{self.name}”. Choose from: {', '.join(TASKS)}.")
        return TASKS[self.name]

    @property
    def options(self) -> dict[str, Any]:
        return self.model_dump(exclude={"name"}, exclude_none=True)

    def filled(self) -> Self:
        for option in self.options.keys() - self.task.options.keys():
            takes = ", ".join(self.task.options) or "none"
            raise InputError(f"data.{option}", f"{self.task.title} has no such option. It takes: {takes}.")
        return self.model_copy(update=self.task.options | self.options)

    def dataset(self) -> Dataset:
        return self.task.dataset(self.filled().options)
