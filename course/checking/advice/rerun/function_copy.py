"""Redefine a student's function from its syntax tree, and call it. For use in a child process."""

import ast
import inspect
import time
from contextlib import suppress

from course.checking.advice.failed_answer import Failure
from course.checking.advice.rerun.child_process import cpu_limit
from course.checking.call_inputs import copy_of
from course.checking.cases import Case
from course.checking.function_source import helpers_of
from course.checking.observed_calls import Result, result_of
from course.checking.plain_values import same

MIN_SECONDS = 0.02  # of processor time that a call is allowed
MAX_SLOWDOWN = 10  # of an edited call, compared with the original calls


class FunctionCopy:
    """`sources` holds the helpers that the function calls from its own cell, and then itself."""

    def __init__(self, failure: Failure) -> None:
        assert failure.source
        self._failure, self._seconds = failure, 1.0
        self.globals = inspect.unwrap(failure.function).__globals__
        helpers = helpers_of(failure.function, failure.source).items()
        self.sources = {name: one for name, one in helpers if one.lines == failure.source.lines}
        self.sources[failure.name] = failure.source

    def define(self, name: str) -> bool:
        """Define one of the functions again, from its tree. Returns False if that fails."""
        tree = self.sources[name].tree
        with suppress(Exception):
            exec(compile(ast.Module([tree], []), "<edited>", "exec"), self.globals)
            self.globals[name] = self.globals[tree.name]
            return True
        return False

    def call(self, case: Case) -> Result:
        failure = self._failure
        with suppress(MemoryError), cpu_limit(self._seconds):
            arguments = (self.globals[failure.name], *map(copy_of, case.arguments))
            return result_of(failure.call, arguments, failure.by_label)
        return Result(error="TimeoutError")

    def behaves_as_original(self) -> bool:
        """Whether it repeats the original's results, as code that uses files or chance may not."""
        if not all(map(self.define, self.sources)):
            return False
        start = time.process_time()
        results = list(map(self.call, self._failure.cases))
        self._seconds = max(MIN_SECONDS, MAX_SLOWDOWN * (time.process_time() - start))
        pairs = zip(results, self._failure.results, strict=True)
        return all(new.error == old.error and same(old.value, new.value) for new, old in pairs)
