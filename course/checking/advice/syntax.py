"""Say in plain words why Python cannot read a line."""

import re

from course.checking.advice.source import quote_text

QUOTED = r"'[^']*'|\"[^\"]*\""
OPENS_BLOCK = r"^\s*(if|elif|else|for|while|def|try|except)\b"
NOT_A_NAME = r"^\s*(?!(return|for|if|elif|while)\b)\w+( +\w+|[*^-]\w*)+ +=[^=]"
# What the line looks like, and what to say. The first that fits is used.
SIGNS = [
    (r"[×·÷−–≤≥≠²³√]", "Python has plain signs for these: `*`, `/`, `-`, `<=`, `>=`, `!=`, `**`."),
    (r"[“”‘’]", "Those quotes are curly. Type straight ones, `'` or `\"`."),
    (r"[€$£]", "Give the number alone, with no currency sign."),
    (r"\d\s*%\s*($|[),])", "Python has no per cent sign. Give a share, such as `0.25` for 25%."),
    (r"\belse\s+if\b|\belseif\b", "Python spells that `elif`."),
    (r"&&|\|\||!(?!=)", "Python says `and`, `or` and `not`. For arrays it has `&`, `|` and `~`."),
    (r"=>|=<|~=|<>", "The comparisons are `<=`, `>=`, `==` and `!=`."),
    (r"\+\+\s*$", "To add 1 to a variable, write `+= 1`."),
    (r"^\s*else\s+[^:\s]", "`else` takes no test. For another test, use `elif`."),
    (r"\b(if|elif|while)\b[^(:]*[^=!<>(:]=[^=]", "One `=` stores a value. To compare, use `==`."),
    (rf"{OPENS_BLOCK}[^:]*$", "A line that opens a block ends with a colon."),
    (r"\.\.\.\s*[\w(\[]|=.*[\w)\]]\s*\.\.\.", "Put your answer in place of the `...`."),
    (r"___", "Fill in each `___`."),
    (r"^return\b", "`return` belongs inside the function, so indent it."),
    (
        r"^[^(]*=[^=]*[-+*/][^=(]*=[^=]",
        "A line takes one `=`. Give the sum or its result, not both.",
    ),
    (r"=\s*[(\[]\s*\w+\s*=[^=]", "Give the numbers alone, with no names inside the brackets."),
    (NOT_A_NAME, "Left of `=` stands a name, which may hold only letters, digits and `_`."),
    (r"\[\s*,", "To take every row, write a colon before the comma, as in `table[:, 0]`."),
    (r"[\d)]\s+x\s+[\d(]", "To multiply, write `*`."),
    (r"\d,0\d\d\b", "Write thousands with no comma."),
    (
        r"\b\d+\.?\d*(?!e-?\d)[A-Za-z]|\)\s*(?!(if|else|for|in|and|or)\b)\w",
        "To multiply, write `*`.",
    ),
]
INDENTATION = (
    "Look at the spaces before it, and before the line above. The lines of one block start at the "
    "same place, and a line that ends with a colon needs an indented block beneath it."
)


def about_syntax(error: SyntaxError, cell: str) -> str:
    # An error that is found only on compiling, such as a stray `return`, comes with no text.
    text = error.text or "".join(cell.splitlines()[(error.lineno or 1) - 1 :][:1])
    where = f"line {error.lineno}, {quote_text(text)}" if text.strip() else f"line {error.lineno}"
    return f"Python cannot read {where}. {_cause(error, text)}"


def _cause(error: SyntaxError, text: str) -> str:
    if isinstance(error, IndentationError):
        return INDENTATION
    if error.msg.startswith("unterminated"):
        return "Count its quotation marks: text ends with the same mark that it starts with."
    line = re.sub(QUOTED, "''", text).split("#")[0].rstrip()
    if found := next((words for sign, words in SIGNS if re.search(sign, line)), ""):
        return found
    if any(line.count(opening) != line.count(closing) for opening, closing in ("()", "[]", "{}")):
        return "Count its brackets: each one that opens must close."
    return "Is a comma or an operator missing, there or at the end of the line above?"
