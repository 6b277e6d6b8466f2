"""Formulas on the site, typeset by the copy of MathJax that Jupyter's nbclassic package ships."""

from importlib.metadata import distribution
from pathlib import Path

from course.teach.pages.formulas import formula_html
from course.workspace.in_memory_lesson import Files, files_in

FOLDER_IN_NBCLASSIC = "nbclassic/static/components/MathJax"
# What is needed to turn TeX into SVG. MathJax loads most of it only when a formula uses it.
PARTS = (
    *("MathJax.js", "jax/input/TeX/", "jax/element/", "jax/output/SVG/", "extensions/TeX/"),
    *("extensions/MathEvents.js", "extensions/AssistiveMML.js", "extensions/toMathML.js"),
)


def mathjax_files() -> Files:
    """Return MathJax's files, by their paths in the site."""
    files = files_in(Path(str(distribution("nbclassic").locate_file(FOLDER_IN_NBCLASSIC))))
    return {f"mathjax/{name}": data for name, data in files.items() if name.startswith(PARTS)}


def mathjax_html(tex: str, is_block: bool) -> str:
    """Return a formula for MathJax to typeset, with MathML that shows until it has done so."""
    preview = f'<span class="MathJax_Preview">{formula_html(tex, is_block)}</span>'
    source = tex.replace("<", "< ")  # so that no TeX can close the script; TeX ignores the space
    if not is_block:
        return f'{preview}<script type="math/tex">{source}</script>'
    script = f'<script type="math/tex; mode=display">{source}</script>'
    return f'<span class="formula scrolls" tabindex="0">{preview}{script}</span>'
