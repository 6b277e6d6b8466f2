"""ParsedDownload a deadline, extending it, and the penalty for missing it."""

import time
from datetime import UTC, datetime, timedelta, timezone

import pytest
from classroom import (
    FIRST,
    configure,
    feedback,
    gradebook,
    hand_in,
    mark_by_hand,
    results,
    run,
    solved,
)
from hypothesis import given
from hypothesis import strategies as st

from course.errors import CourseError
from course.teach.due_and_adjust import set_due
from course.teach.gradebook.assignment_rows import Book
from course.teach.gradebook.connection import open_gradebook
from course.teach.model.course import Course
from course.teach.times import read_lms_time, read_time, read_zone, write_stamp, zone_in

TIMES = st.datetimes(datetime(2000, 1, 1), datetime(2090, 1, 1))


@pytest.fixture
def in_new_york():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "America/New_York")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize(
    ("text", "utc"),
    [
        ("2027-03-01 17:00", "03-01 22:00"),
        ("2027-07-01T17:00", "07-01 21:00"),
        ("2027-03-01", "03-02 04:59"),
        ("2027-03-01 9:30", "03-01 14:30"),
        ("1 March 2027 5pm", "03-01 22:00"),
        ("Monday, March 1, 2027 11:59 PM", "03-02 04:59"),
        ("15/03/2027 17:00", "03-15 21:00"),
        ("2027-03-01 17:00 -0800", "03-02 01:00"),
        ("2027-03-01T17:00+05:30", "03-01 11:30"),
        ("2027-03-01 17:00 UTC+2", "03-01 15:00"),
        ("2027-03-01T17:00:00Z", "03-01 17:00"),
        ("2027-03-01 17:00 EST", "03-01 22:00"),
        ("2027-03-01 17:00 CET", "03-01 16:00"),
        ("2027-03-01 17:00 europe/paris", "03-01 16:00"),
    ],
)
def test_a_time_is_read_as_it_was_meant(in_new_york, text, utc):
    assert f"{read_time(text):%Y-%m-%d %H:%M}" == f"2027-{utc}"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("01/02/2027 17:00", "day first or month first"),
        ("March 1 17:00", "needs a year"),
        ("March 2027", "needs a year"),
        ("friday", "needs a year"),
        ("1 March 2027 11:59", "morning or evening"),
        ("Friday 1 March 2027 17:00", "falls on a Monday"),
        ("2027-03-14 02:30", "clocks change"),
        ("2027-11-07 01:30", "clocks change"),
        ("2027-03-01 17:00 IST", "not one time zone"),
        ("2027-03-01 17:00 Mars/Olympus", "no time zone"),
        ("2027-03-01 17:00 AOE", "Cannot read"),
        ("2027-02-30 17:00", "Cannot read"),
        ("soon", "Cannot read"),
    ],
)
def test_a_doubtful_time_is_refused(in_new_york, text, cause):
    with pytest.raises(CourseError, match=cause):
        read_time(text)


@given(TIMES, st.integers(-48, 56))
def test_any_stamp_or_iso_time_is_read_back_exactly(moment, quarters):
    elsewhere = moment.replace(tzinfo=UTC).astimezone(timezone(timedelta(minutes=15 * quarters)))
    assert read_time(write_stamp(moment)) == read_time(elsewhere.isoformat()) == moment


def test_the_command_echoes_the_deadline(root):
    echo = run(root, "course", "due", "01", "2027-03-01 17:00", TZ="Europe/Paris")
    assert "Monday 01 March 2027, 17:00 CET (2027-03-01 16:00 UTC)" in echo


def test_the_penalty_is_off_by_default_and_follows_extensions_and_marks(root):
    lesson = Course.load(root).assignment(FIRST)
    with pytest.raises(CourseError, match="no deadline"):
        set_due(lesson, datetime(2027, 3, 9), "a")
    set_due(lesson, datetime(2027, 3, 1, 12), None)
    set_due(lesson, datetime(2027, 3, 2, 13), "extended")
    for student in ("late", "extended", "by-hand"):
        hand_in(root, student, solved())
        hand_in(root, student, "2027-03-02 13:00:30.000000 UTC", "timestamp.txt")
    assert results(root)["late"].so_far == 20
    assert "1 d 1 h late" in feedback(root, "late")

    configure(root, late_penalty=10)
    mark_by_hand(root, "late", 3)
    set_due(lesson, datetime(2027, 3, 1, 9), None)
    with gradebook(root) as book:
        book.find_submission_notebook(FIRST, FIRST, "by-hand").late_submission_penalty = 1
        book.db.commit()
    points = {student: result.so_far for student, result in results(root).items()}
    assert points == {"late": 18.4, "extended": 20, "by-hand": 19}
    assert "late penalty of 4.6" in feedback(root, "late")

    configure(root, late_penalty=0)
    assert results(root)["late"].total == 23
    with gradebook(root) as book:
        assert book.find_submission(FIRST, "late").late_submission_penalty == 0


@pytest.mark.parametrize("ending", ["Europe/Paris", "+0100", "CET", "UTC+1"])
def test_the_zone_of_a_deadline_can_be_read_back(ending):
    zone = read_zone(zone_in(f"2027-03-01 17:00 {ending}"))
    assert read_lms_time("Monday, 1 March 2027, 10:15", zone) == datetime(2027, 3, 1, 9, 15)


def test_an_extension_keeps_its_date_whatever_moves_the_deadline(root):
    def due_dates():
        with open_gradebook(course := Course.load(root)) as db:
            book = Book(db, course.assignment(FIRST))
            return {student: book.due_for(row).day for student, row in book.submissions().items()}

    def move_behind_our_back(day):
        with gradebook(root) as book:
            book.find_assignment(FIRST).duedate = datetime(2027, 3, day)
            book.db.commit()

    lesson = Course.load(root).assignment(FIRST)
    set_due(lesson, datetime(2027, 3, 1), None)
    set_due(lesson, datetime(2027, 3, 4), "ours")
    set_due(lesson, None, "theirs")
    with gradebook(root) as book:
        book.grant_extension(FIRST, "theirs", days=5)
    assert due_dates() == {"ours": 4, "theirs": 6}
    for day, expected in [(3, (4, 6)), (5, (5, 6)), (2, (4, 6))]:
        move_behind_our_back(day)
        assert due_dates() == dict(zip(("ours", "theirs"), expected, strict=True))
    set_due(lesson, None, "ours")
    assert due_dates() == {"ours": 2, "theirs": 6}
