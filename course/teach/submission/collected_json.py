"""collected.json: where the files in a student's folder came from."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from course.files import write_atomically

RECEIPT_FILE = "collected.json"


@dataclass
class Receipt:
    digest: str
    lms: str = ""
    key: str = ""
    name: str = ""
    order: float | None = None
    late: bool | None = None
    accepted: bool = False
    notes: list[str] = field(default_factory=list)
    upload: str = ""  # what the LMS called the work, by which it takes feedback back
    group: str = ""  # the same for all who handed it in together
    title: str = ""  # of the assignment in the LMS, where the download gives it
    written_time: str = ""  # as the LMS wrote it, with no zone
    warning: str = ""  # the one of `notes` that came from the LMS's sheet

    @classmethod
    def of(cls, folder: Path) -> "Receipt | None":
        path = folder / RECEIPT_FILE
        if path.is_symlink() or not path.is_file():
            return None
        try:
            receipt = cls(**json.loads(path.read_bytes()))
            receipt.notes = list(map(str, receipt.notes))
        except (ValueError, TypeError):  # a student's own file of that name
            return None
        return receipt

    def save(self, folder: Path) -> None:
        write_atomically(folder / RECEIPT_FILE, json.dumps(vars(self), indent=1) + "\n")
