"""Verify the keys of every lesson's quiz: `python -m benchmarks.quiz_keys [VERSIONS [SEED]]`.

Each question is solved again from paper.html. Both LMS files must then agree with the key.
"""

import re
import resource
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from html import unescape
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks import quiz_solvers
from benchmarks.quiz_reader import Imported, Printed, read_canvas, read_key, read_moodle, read_paper
from course.teach.model.course import Course
from course.teach.quiz.question_kinds import declaration_path

ROOT = Path(__file__).resolve().parent.parent


def verify(folder: Path) -> Counter[str]:
    """Return how many answers of each kind are verified. Raise an error at the first wrong one."""
    key, verified = read_key(folder), Counter[str]()
    numbers = list(dict.fromkeys(number for _, number in key))
    imports = [dict(zip(numbers, read(folder), strict=True)) for read in (read_canvas, read_moodle)]
    for seen in read_paper(folder):
        rows = [key.pop((seen.version, number)) for number in seen.prompts]
        kind = rows[0]["kind"]
        try:
            solutions = getattr(quiz_solvers, kind.replace("-", "_"))(seen)
            for row, solution in zip(rows, solutions, strict=True):
                accepted = (_check_choice if seen.choices else _check_number)(seen, row, solution)
                for pools in imports:
                    question = pools[row["question"]][int(seen.version) - 1]
                    _check_import(seen, seen.prompts[row["question"]], accepted, question)
        except Exception as error:
            raise AssertionError(f"{kind}, version {seen.version}: {seen.story}") from error
        verified[kind] += len(rows)
    assert not key, "The key has answers to questions that are not on the paper."
    return verified


def _check_choice(seen: Printed, row: dict[str, str], pattern: str) -> str:
    """Return the correct choice."""
    (letter,) = [letter for letter, text in seen.choices.items() if re.search(pattern, text)]
    assert row["answer"] == letter
    assert sorted([letter, *_wrong_answers(row)]) == list(seen.choices)
    return seen.choices[letter]


def _check_number(seen: Printed, row: dict[str, str], exact: Any) -> tuple[Fraction, Fraction]:
    """Return the lowest and the highest accepted number."""
    (places,) = re.findall(r"to (?:(\d) decimal|the nearest whole)", seen.prompts[row["question"]])
    answer, tolerance = Fraction(row["answer"]), Fraction(row["tolerance"])
    assert answer == round(Fraction(str(exact)), int(places or 0)), f"{answer} is not {exact}"
    assert tolerance == (Fraction(1, 10 ** int(places)) if places else 0)
    assert all(abs(Fraction(wrong) - answer) > 2 * tolerance for wrong in _wrong_answers(row))
    return answer - tolerance, answer + tolerance


def _wrong_answers(row: dict[str, str]) -> list[str]:
    return [one.partition(": ")[0] for one in row["wrong_answers"].lstrip("'").split(" | ")]


def _check_import(seen: Printed, prompt: str, accepted: object, question: Imported) -> None:
    cells = [cell for row in seen.table for cell in row]
    assert _words(question.text) == " ".join([seen.story, *cells, prompt]).split()
    assert question.png == seen.png
    assert {" ".join(_words(one)) for one in question.choices} == set(seen.choices.values())
    if isinstance(question.accepted, str):
        assert " ".join(_words(question.accepted)) == accepted
    else:
        assert question.accepted == accepted


def _words(html: str) -> list[str]:
    return unescape(re.sub("<.*?>", " ", html)).split()


def main(versions: str = "1000", seed: str = "1") -> None:
    names = [one.name for one in Course.load(ROOT).assignments]
    lessons = [name for name in names if declaration_path(ROOT, name).is_file()]
    with TemporaryDirectory() as folder:
        options = ["--versions", versions, "--seed", seed, "--output", folder]
        subprocess.run(
            [
                sys.executable,
                "-c",
                "from course.cli import main; main()",
                "quiz",
                *lessons,
                *options,
            ],
            cwd=ROOT,
            check=True,
        )
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        print(f"Written in {used.ru_utime + used.ru_stime:.1f} s of processor time.")
        verified = verify(Path(folder))
    print(f"All {verified.total():,} answers are right, in {len(verified)} kinds of question.")


if __name__ == "__main__":
    main(*sys.argv[1:])
