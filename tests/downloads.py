"""Synthetic downloads and sheets, in the forms that each LMS gives."""

import csv
import io
import zipfile

from classroom import FIRST, as_bytes

from course.teach.lms.collect import collect
from course.teach.lms.final_totals import standings
from course.teach.lms.sheet import GradeSheet
from course.teach.lms.sheet_export import fill_sheet
from course.teach.model.course import Course

CANVAS_SHEET = """\
Student,ID,SIS User ID,SIS Login ID,Section,Essay (7),Confusion matrix (8),Current Score
    Points Possible,,,,,5.00,10.00,(read only)
"Één, Student",101,007,s1,A,4.00,,80.00
"Two, Student",102,008,s2,A,,,
"Three, Student",103,009,s3,A,,,
"Four, Student",104,010,s4,A,,,
"""
MOODLE_SHEET = """\ufeff\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,\
Last modified (submission),Last modified (grade)
Participant 101,Student Één,One@example.org,Submitted,,10.00,Yes,"Monday, 4 January 2027, 5:03 PM",-
Participant 102,Student Two,two@example.org,Submitted,,10.00,Yes,"Monday, 4 January 2027, 9:00 AM",-
Participant 103,Student Three,three@example.org,Submitted,,10.00,Yes,-,-
Participant 104,Student Four,four@example.org,No submission,,10.00,Yes,-,-
"""
GROUP_SHEET = """\
Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,Last modified (grade)
Participant 11,Student One,one@example.org,Submitted for grading,Sea_Otters,,10.00,-
Participant 12,Student Two,two@example.org,No submission,Voles,,10.00,-
Participant 13,Student Three,three@example.org,Submitted for grading,Sea_Otters,,10.00,-
Participant 14,Student Four,four@example.org,Submitted for grading,Default group,,10.00,-
"""
BLACKBOARD_SHEET = """\ufeff\
"Last Name","First Name","Username","Student ID","Week 1 [Total Pts: 10 Score] |55"
"Één","Student","101","007",""
"Two","Student","102","008",""
"Three","Student","103","009",""
"Four","Student","104","010",""
"""


def zipped(files):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return out.getvalue()


def save(path, content):
    path.write_bytes(as_bytes(content))
    return path


def take(root, files, sheet=None, accept_late=(), **options):
    sheet = sheet and save(root / "sheet.csv", sheet)
    download = save(root / "download.zip", zipped(files))
    return collect(Course.load(root).assignment(FIRST), download, sheet, accept_late, **options)


def filed(root, where="submitted"):
    return {
        path.relative_to(root / where).as_posix().replace(f"/{FIRST}/", ":"): path.read_text()
        for path in (root / where).rglob("*")
        if path.is_file() and path.name not in ("collected.json", "timestamp.txt")
    }


def standings_of(root):
    course = Course.load(root)
    return standings(course, course.assignments)


def fill(root, content, column=None, found=None):
    """The upload, and what was said about it."""
    sheet = GradeSheet.read(save(root / "sheet.csv", content))
    upload, remarks = fill_sheet(sheet, found or standings_of(root), column)
    return upload, "\n".join(remarks)


def records(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))
