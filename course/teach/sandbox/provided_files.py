"""The files with which a notebook starts. Large sets are shared between notebooks, not copied."""

import os
import shutil
import stat
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from course.runner.limits import MB

Files = Mapping[Path, Path]  # each file by its path from the notebook
LARGEST_COPIED, MAX_COPIED = 2 * MB, 50  # in all


class FileStore:
    """A private folder of read-only files, which are hard-linked or copied for each notebook."""

    def __init__(self, folder: Path) -> None:
        self.folder, sizes = folder, []
        for path in folder.rglob("*"):
            if stat.S_ISREG((facts := path.lstat()).st_mode):
                path.chmod(facts.st_mode & 0o111 | 0o444)
                sizes.append(facts.st_size)
        self.is_large = sum(sizes) > LARGEST_COPIED or len(sizes) > MAX_COPIED

    def copy_to(self, target: Path, link: bool) -> None:
        copy = os.link if link else copy_file
        shutil.copytree(self.folder, target, True, copy_function=copy, dirs_exist_ok=True)


def copy_file(source: str | Path, target: str | Path) -> None:
    """Copy a file with its times, and make the copy writable."""
    shutil.copy2(source, target)
    Path(target).chmod(Path(source).stat().st_mode & 0o111 | 0o644)


def add_files(files: Files, folder: Path) -> None:
    """Copy files into a folder, in place of any files that have the same names."""
    for name, path in sorted(files.items()):
        with suppress(FileExistsError, NotADirectoryError, IsADirectoryError):  # the name is taken
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).unlink(missing_ok=True)
            copy_file(path, folder / name)


def give_to(user: int, folder: Path) -> None:
    """Make `user` the owner of a folder and of all in it, except the files that are shared."""
    for parent, _, names in os.walk(folder):
        os.chown(parent, user, user)
        for path in (Path(parent, name) for name in names):
            if path.lstat().st_nlink == 1:
                os.chown(path, user, user, follow_symlinks=False)


def remove(path: Path) -> None:
    """Remove a file or a folder, whatever a notebook has left in it."""
    with suppress(OSError, RecursionError):
        return shutil.rmtree(path)
    subprocess.run(["/bin/rm", "-rf", path], stderr=subprocess.DEVNULL)
