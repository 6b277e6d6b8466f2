"""The student and the exercise that `course adjust` names, checked against the gradebook."""

from dataclasses import dataclass

from course.errors import CourseError
from course.teach.gradebook.adjustments import read_adjustments, set_adjustment
from course.teach.gradebook.assignment_rows import Book
from course.teach.gradebook.roster import roster
from course.teach.model.adjustment import EVERYONE, WHOLE_LESSON, Adjustment, Adjustments
from course.teach.model.exercise import exercise_named


@dataclass(frozen=True)
class AdjustmentTarget:
    book: Book
    student: str  # or EVERYONE
    exercise: str  # its key, or WHOLE_LESSON

    @classmethod
    def find(cls, book: Book, student: str | None, exercise: str | None) -> "AdjustmentTarget":
        if student is not None and student not in roster(book):
            raise CourseError(
                f"Nobody in the class has the id {student!r}. To add a student who has handed in "
                "nothing, give the LMS's sheet to `course collect`, or run "
                "`nbgrader db student add`."
            )
        exercises = book.assignment.exercises
        key = WHOLE_LESSON if exercise is None else exercise_named(exercise, exercises).key
        return cls(book, student or EVERYONE, key)

    @property
    def out_of(self) -> float:
        """The exercise's points, or the lesson's without the exercises that are excused."""
        adjustments, exercises = self._adjustments, self.book.assignment.exercises
        if self.exercise:
            return next(one.points for one in exercises if one.key == self.exercise)
        return adjustments.out_of(self.student, exercises)

    def set(self, points: float | None, comment: str) -> list[str]:
        """Set the points, or excuse the work if they are None. Returns lines to print."""
        if not self.out_of:
            raise CourseError(f"{self._name} carries no points, so there is nothing to adjust.")
        if points is not None and not 0 <= points <= self.out_of:
            raise CourseError(f"--points must be between 0 and {self.out_of:g}, not {points:g}.")
        self._store(Adjustment(None if points is None else points / self.out_of, comment.strip()))
        result = "excused" if points is None else f"{points:g} of {self.out_of:g}"
        return [f"{self._name}, for {self.student or 'everyone'}: {result}.", *self._exceptions()]

    def clear(self) -> list[str]:
        """Remove the adjustment. Returns lines to print."""
        place, known = (self.student, self.exercise), self._adjustments.by_student_and_exercise
        if place not in known:
            commands = [
                f"--student {student}" * bool(student)
                + f" --exercise {self._label(key)}" * bool(key)
                for student, key in known
            ]
            there = "; ".join(one.strip() or "one with neither option" for one in commands)
            raise CourseError(f"There is no such adjustment. This lesson has: {there or 'none'}.")
        self._store(None)
        done = f"{self._name}, for {self.student or 'everyone'}: the adjustment is removed."
        again = "Remove EX in Canvas too, or its next sheet will excuse the student again."
        is_excusal = known[place].is_excused and self.student and not self.exercise
        return [done, *([again] if is_excusal else []), *self._exceptions()]

    @property
    def _adjustments(self) -> Adjustments:
        return read_adjustments(self.book.db, self.book.assignment.name)

    @property
    def _name(self) -> str:
        return self._label(self.exercise) if self.exercise else self.book.assignment.name

    def _label(self, key: str) -> str:
        labels = (one.label for one in self.book.assignment.exercises if one.key == key)
        return next(labels, key)

    def _store(self, adjustment: Adjustment | None) -> None:
        lesson = self.book.assignment.name
        set_adjustment(self.book.db, lesson, self.student, self.exercise, adjustment)

    def _exceptions(self) -> list[str]:
        """Name the students whose own adjustment takes the place of the one for everyone."""
        known = self._adjustments.by_student_and_exercise
        own = sorted(student for student, key in known if student and key == self.exercise)
        if self.student or not own:
            return []
        return [f"These keep their own adjustment: {', '.join(own)}."]
