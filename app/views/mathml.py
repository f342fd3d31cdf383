"""Short formulas, written as text, as MathML."""

import re
from functools import cache

from markupsafe import Markup

TOKEN = re.compile(r"([_^]?)(?:\{([^}]*)\}|(\d+\.?\d*|[A-Za-z]{3,}|ln|if|\S))")


@cache
def mathml(formula: str) -> Markup:
    """`_` and `^` lower and raise the next token or {group}. Words of three letters or more stay whole."""
    return Markup("<math>{}</math>").format(_row(formula))


def _row(formula: str) -> Markup:
    parts: list[Markup] = []
    for shift, group, token in TOKEN.findall(formula):
        part = Markup("<mrow>{}</mrow>").format(_row(group)) if group else _token(token)
        parts.append(
            Markup("<{0}>{1}{2}</{0}>").format("msub" if shift == "_" else "msup", parts.pop(), part)
            if shift
            else part
        )
    return Markup().join(parts)


def _token(token: str) -> Markup:
    if token[0].isalpha() and token != "Σ":
        return Markup('<mi mathvariant="normal" class="{}">{}</mi>').format(
            "word" if len(token) > 1 else "letter", token
        )
    if token[0].isdigit():
        return Markup("<mn>{}</mn>").format(token)
    return Markup('<mo stretchy="false">{}</mo>').format(token)
