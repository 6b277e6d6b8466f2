"""Put an edition together, and write it."""

import json
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from course.errors import CourseError
from course.layout import PACKAGE, SYLLABUS_FILE, students_guide
from course.teach.build.answer_leaks import answers_of, check_file
from course.teach.model.assignment import Assignment
from course.teach.model.course import Course
from course.teach.publish.colab import Colab
from course.teach.publish.edition_update import Record, update
from course.teach.publish.github_urls import UNKNOWN, Repository, github_remote
from course.teach.publish.jinja_env import render
from course.teach.publish.lesson_prerequisites import missing_prerequisites
from course.teach.publish.package import Package, package_files
from course.teach.publish.release_checks import checked_release
from course.teach.publish.site.pages import Site
from course.teach.publish.worked_solutions import with_solutions
from course.workspace.glossary import GLOSSARY_FILE, RELEASE, glossary_for, glossary_path
from course.workspace.in_memory_lesson import Files, files_of
from course.workspace.lesson_links import relinked
from course.workspace.missing_libraries import missing_libraries


@dataclass(frozen=True)
class Published:
    repository: Repository
    remarks: list[str]


def publish(
    course: Course, folder: Path, repository: str | None = None, *, self_study: bool = False
) -> Published:
    """Write the edition of the public assignments. Nothing is written if any check fails."""
    old = Record.read(folder)
    named = repository or github_remote(folder) or old.repository
    address = Repository.named(named or UNKNOWN)
    remarks = []
    if missing := missing_libraries(course.syllabus.libraries):
        remarks.append(f"To grade what students write, you too need: pip install {missing}")
    files = edition_files(course, address, self_study)
    new = Record.of(files, named and address.name, self_study)
    remarks += [f"Your changes to {name} are gone." for name in update(folder, files, old, new)]
    before, after = _lessons_in(old), _lessons_in(new)
    if after - before:
        remarks.append(f"Public for the first time: {', '.join(sorted(after - before))}.")
    if before - after:
        names = ", ".join(sorted(before - after))
        remarks.append(f"Taken out, but still in any commit of the earlier edition: {names}.")
    remarks += missing_prerequisites(course.public_assignments)
    if old.self_study and not self_study:
        remarks.append("The solutions have been taken out, but any commit of them still has them.")
    return Published(address, remarks)


def edition_files(course: Course, repository: Repository, self_study: bool) -> Files:
    released = [assignment for assignment in course.choose(None) if assignment.released]
    if not (assignments := course.public_assignments):
        raise CourseError("Nothing public has been released. Run `course build`.")
    lessons = relinked([checked_release(assignment) for assignment in assignments])
    if self_study:
        lessons = list(map(with_solutions, lessons, assignments))
    syllabus, guide = course.syllabus, _guide(course)
    package, code = Package.with_libraries(syllabus.libraries), package_files()
    glossary = glossary_for(course.root, lessons, RELEASE)
    documents = [guide, glossary_path(course.root)] if glossary else [guide]
    _check_for_answers(released, [*documents, *(PACKAGE / name for name in code)])

    pages = Site(syllabus, lessons, repository, self_study, glossary_for(course.root, lessons, ""))
    site = pages.files(guide.read_text(encoding="utf-8"))
    site |= {GLOSSARY_FILE: glossary.encode()} if glossary else {}
    release = files_of(Colab(repository, package, self_study).prepare(lessons))
    names = [lesson.name for lesson in lessons]
    contents = {"title": syllabus.title, "lessons": names, "libraries": syllabus.libraries}
    release[SYLLABUS_FILE] = json.dumps(contents, indent=1).encode()
    folders = {"course": code, "release": release, "docs": site | {guide.name: guide.read_bytes()}}
    files = {f"{top}/{name}": data for top, some in folders.items() for name, data in some.items()}
    for name in ("README.md", "pyproject.toml", "environment.yml", ".gitignore"):
        files[name] = render(
            name.removeprefix("."),
            syllabus=syllabus,
            lessons=lessons,
            repository=repository,
            package=package,
            self_study=self_study,
            has_glossary=bool(glossary.strip()),
        ).encode()
    return files


def _lessons_in(record: Record) -> set[str]:
    paths = map(PurePosixPath, record.digests)
    return {path.parts[1] for path in paths if path.match("release/*/*.ipynb")}


def _guide(course: Course) -> Path:
    own = course.root / "docs" / students_guide().name
    return own if own.is_file() else students_guide()


def _check_for_answers(assignments: list[Assignment], paths: list[Path]) -> None:
    answers = {text: name for one in assignments for text, name in answers_of(one).items()}
    for path in paths:
        check_file(path, path, answers)
