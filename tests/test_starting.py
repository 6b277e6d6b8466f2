"""`course start` brings corrections, and never costs a student any work."""

import json
import re

import pytest
from classroom import NAME, code, run
from hypothesis import given
from hypothesis import strategies as st
from lessons import FIRST

from course.checking import Checks
from course.workspace.file_sync import RECORD_FILE, copy_files
from course.workspace.in_memory_lesson import files_in


def notebook(text, count=None):
    return json.dumps({"cells": [code(text) | {"execution_count": count}]}).encode()


def test_what_was_only_run_is_corrected_and_what_was_changed_gets_a_newer_copy(tmp_path):
    names = ["a/run.ipynb", "a/worked.ipynb"]
    copy_files(dict.fromkeys(names, notebook("old")) | {"a/checks.json": b"1"}, tmp_path)
    (tmp_path / names[0]).write_bytes(notebook("old", count=1))
    (tmp_path / names[1]).write_bytes(notebook("mine"))
    assert not copy_files(dict.fromkeys(names, notebook("old")), tmp_path).newer_copies

    corrected = dict.fromkeys(names, notebook("new")) | {"a/checks.json": b"2"}
    for _ in range(2):
        assert copy_files(corrected, tmp_path).newer_copies == {names[1]: "a/worked-newer.ipynb"}
    assert files_in(tmp_path) == corrected | {
        names[1]: notebook("mine"),
        "a/worked-newer.ipynb": notebook("new"),
    }
    (tmp_path / "a/worked-newer.ipynb").unlink()
    assert not copy_files(corrected, tmp_path).newer_copies


@pytest.mark.parametrize("record", [None, "", "[1]"])
def test_with_no_record_whatever_differs_counts_as_work(tmp_path, record):
    (tmp_path / "a.ipynb").write_bytes(notebook("old"))
    if record is not None:
        (tmp_path / RECORD_FILE).write_text(record)
    copy_files({"a.ipynb": notebook("new")}, tmp_path)
    assert files_in(tmp_path) == {"a.ipynb": notebook("old"), "a-newer.ipynb": notebook("new")}


@given(st.lists(st.tuples(st.sampled_from(["correct", "work", "start"]), st.integers(0, 5))))
def test_no_order_of_events_loses_work(tmp_path_factory, events):
    folder, offered, work = tmp_path_factory.mktemp("mine"), notebook("first"), {}
    copy_files({"a.ipynb": offered}, folder)
    for step, (event, choice) in enumerate([*events, ("start", 0)]):
        if event == "correct":
            offered = notebook(f"version {choice}")
        elif event == "work":
            names = list(files_in(folder))
            name = names[choice % len(names)]
            work[name] = notebook(f"work {step}")
            (folder / name).write_bytes(work[name])
        else:
            copy_files({"a.ipynb": offered}, folder)
    assert work.items() <= files_in(folder).items()


def test_solutions_come_only_when_they_are_asked_for(root, monkeypatch, capsys):
    run(root, "course", "start", "--no-launch")
    folder = root / "my-lessons" / FIRST
    monkeypatch.chdir(folder)
    Checks(FIRST).solution("accuracy")
    assert "has no solutions" in capsys.readouterr().out

    run(root, "course", "start", "--no-launch", "--self-study")
    Checks(FIRST).solution("accuracy")
    Checks(FIRST).solution("break-even-derivation")
    shown = capsys.readouterr().out
    assert "    return (tp + tn) / (tp + fn + fp + tn)\n```" in shown and "SOLUTION" not in shown
    assert len(re.findall(r"^- \*\*[\d.]+ points?:", shown, re.MULTILINE)) > 1
    assert "Show a worked solution" in (folder / NAME).read_text()


def test_a_self_study_folder_keeps_its_solutions(root):
    run(root, "course", "start", "--no-launch", "--self-study")
    before = files_in(root / "my-lessons")
    printed = run(root, "course", "start", "--no-launch")
    assert files_in(root / "my-lessons") == before
    assert "keeps its solutions" in printed and "Corrected" not in printed
