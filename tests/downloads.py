"""Synthetic downloads and sheets, in the forms that each LMS gives."""

import io
import zipfile

from classroom import as_bytes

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
