"""Explain a SyntaxError in plain words."""

import re

from course.checking.function_source import quote_text

QUOTED = r"'[^']*'|\"[^\"]*\""
OPENS_BLOCK = r"^\s*(if|elif|else|for|while|def|try|except)\b"
NOT_A_NAME = r"^\s*(?!(return|for|if|elif|while)\b)\w+( +\w+|[*^-]\w*)+ +=[^=]"
# A pattern for the line, and its explanation. The first that matches applies.
RULES = [
    (r"[×·÷−–≤≥≠²³√]", "Use Python's own operators: `*`, `/`, `-`, `<=`, `>=`, `!=`, `**`."),
    (r"[“”‘’]", "Those quotes are curly. Type straight ones, `'` or `\"`."),
    (r"[€$£]", "Give the number alone, with no currency sign."),
    (r"\d\s*%\s*($|[),])", "Python has no percent sign. Give a fraction, such as `0.25` for 25%."),
    (r"\belse\s+if\b|\belseif\b", "Python spells that `elif`."),
    (r"&&|\|\||!(?!=)", "Python uses `and`, `or` and `not`. For arrays it has `&`, `|` and `~`."),
    (r"=>|=<|~=|<>", "The comparisons are `<=`, `>=`, `==` and `!=`."),
    (r"\+\+\s*$", "To add 1 to a variable, write `+= 1`."),
    (r"^\s*else\s+[^:\s]", "`else` takes no condition. To add one, use `elif`."),
    (r"\b(if|elif|while)\b[^(:]*[^=!<>(:]=[^=]", "One `=` assigns a value. To compare, use `==`."),
    (rf"{OPENS_BLOCK}[^:]*$", "A line that opens a block ends with a colon."),
    (r"\.\.\.\s*[\w(\[]|=.*[\w)\]]\s*\.\.\.", "Replace the `...` with your answer."),
    (r"___", "Fill in each `___`."),
    (r"^return\b", "`return` belongs inside the function, so indent it."),
    (
        r"^[^(]*=[^=]*[-+*/][^=(]*=[^=]",
        "A line takes one `=`. Give the formula or its result, not both.",
    ),
    (r"=\s*[(\[]\s*\w+\s*=[^=]", "Give the numbers alone, with no names inside the brackets."),
    (NOT_A_NAME, "The name before `=` may contain only letters, digits and `_`."),
    (r"\[\s*,", "To select every row, write a colon before the comma, as in `table[:, 0]`."),
    (r"[\d)]\s+x\s+[\d(]", "To multiply, write `*`."),
    (r"\d,0\d\d\b", "Write thousands with no comma."),
    (
        r"\b\d+\.?\d*(?!e-?\d)[A-Za-z]|\)\s*(?!(if|else|for|in|and|or)\b)\w",
        "To multiply, write `*`.",
    ),
]
INDENTATION = (
    "Check its indentation, and that of the line above. All the lines of a block have the same "
    "indentation, and a line that ends with a colon needs an indented block below it."
)


def explain_syntax_error(error: SyntaxError, cell: str) -> str:
    # An error that is found only on compiling, such as a stray `return`, comes with no text.
    text = error.text or "".join(cell.splitlines()[(error.lineno or 1) - 1 :][:1])
    where = f"line {error.lineno}, {quote_text(text)}" if text.strip() else f"line {error.lineno}"
    return f"Python cannot read {where}. {_cause(error, text)}"


def _cause(error: SyntaxError, text: str) -> str:
    if isinstance(error, IndentationError):
        return INDENTATION
    if error.msg.startswith("unterminated"):
        return "Count its quotation marks: a string ends with the same mark that it starts with."
    line = re.sub(QUOTED, "''", text).split("#")[0].rstrip()
    if found := next((words for pattern, words in RULES if re.search(pattern, line)), ""):
        return found
    if any(line.count(opening) != line.count(closing) for opening, closing in ("()", "[]", "{}")):
        return "Count its brackets: each one that opens must close."
    return "Is a comma or an operator missing, there or at the end of the line above?"
