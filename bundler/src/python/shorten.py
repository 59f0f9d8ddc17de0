"""Works on a module's tokens: minifies it, and finds the f-strings that need Python 3.12."""

from __future__ import annotations

import ast
import io
import tokenize
from collections.abc import Iterator
from tokenize import TokenInfo

BLANKS = (tokenize.COMMENT, tokenize.NL, tokenize.ENDMARKER)


def tokens(text: str) -> Iterator[TokenInfo]:
    """The tokens, with each f-string as one, as they were before Python 3.12."""
    lines, starts = text.split("\n"), []
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        kind = tokenize.tok_name[token.type]
        if kind.endswith("STRING_START"):
            starts.append(token.start)
        elif kind.endswith("STRING_END"):
            start = starts.pop()
            if not starts:
                own = lines[start[0] - 1 : token.end[0]]
                own[-1] = own[-1][: token.end[1]]
                yield token._replace(
                    type=tokenize.STRING, string="\n".join(own)[start[1] :], start=start
                )
        elif not starts:
            yield token


def new_f_string(text: str) -> int | None:
    """The first line with an f-string that reuses its quotes, or has code that none could have."""
    quotes: list[str] = []
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        kind = tokenize.tok_name[token.type]
        if kind == "FSTRING_END":
            quotes.pop()
        elif quotes and (kind != "FSTRING_MIDDLE" or len(quotes) > 1):
            breaks_line = kind == "NL" and len(quotes[-1]) == 1
            has_quote = any(part in token.string for part in [*quotes, "\\"])
            if breaks_line or has_quote or kind == "COMMENT":
                return token.start[0]
        if kind == "FSTRING_START":
            quotes.append(token.string.lstrip("fFrR"))
    return None


def minified(text: str, keeps_docs: bool) -> str:
    """Without comments and needless spaces. Each statement keeps its line, for tracebacks."""
    tree = ast.parse(text)
    docs = set()
    for node in [] if keeps_docs else ast.walk(tree):
        is_statement = isinstance(node, ast.Expr)
        value = getattr(node, "value", None) if is_statement else None
        if isinstance(value, ast.Constant) and isinstance(value.value, str):
            docs.add((value.lineno, value.col_offset))
            value.value, value.kind = "", None
    out, line, indent, depth, last = [], 1, 0, 0, ""
    for token in tokens(text):
        if token.type in (tokenize.INDENT, tokenize.DEDENT):
            indent += 1 if token.type == tokenize.INDENT else -1
        elif token.type == tokenize.NEWLINE:
            last = ""
        elif token.type not in BLANKS:
            word = '""' if token.start in docs and token.type == tokenize.STRING else token.string
            gap = ("\\\n" if last and not depth else "\n") * (token.start[0] - line)
            if not last:
                gap += " " * indent
            elif would_join(last, word):
                gap += " "
            out += [gap, word]
            depth += (word in ("(", "[", "{")) - (word in (")", "]", "}"))
            line, last = token.start[0] + word.count("\n"), word
    short = "".join(out) + "\n"
    try:
        return short if ast.dump(ast.parse(short)) == ast.dump(tree) else text
    except SyntaxError:
        return text


def would_join(left: str, right: str) -> bool:
    def is_text(character: str) -> bool:
        return character.isalnum() or character in "_'\"" or not character.isascii()

    if left[0].isdigit() or left[0] == "." and left[1:2].isdigit():
        return is_text(right[0]) or right[0] == "."
    return is_text(left[-1]) and is_text(right[0])
