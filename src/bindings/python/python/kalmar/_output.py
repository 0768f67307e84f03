"""What a program prints."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ._native import HTML_STYLE, Answer


def styled(html: str) -> str:
    """With its style sheet, since a notebook may show any output by itself."""
    return f"<style>\n{HTML_STYLE}</style>\n{html}"


class Output(str):
    """The text of a result, a printed line or a remark. In a notebook it displays as HTML."""

    _answer: Answer | None = None

    @property
    def is_remark(self) -> bool:
        """Whether it is about the run: a check that passed, a file that was saved."""
        return self._answer is None

    def _repr_html_(self) -> str | None:
        return None if self._answer is None else styled(self._answer.html())

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)


@dataclass
class Terminal:
    """What the engine talks to during a call."""

    output: Callable[[Output], object]

    def show(self, answer: Answer) -> None:
        output = Output(answer.text())
        output._answer = answer
        self.output(output)

    def remark(self, text: str) -> None:
        self.output(Output(text))

    def ask(self, prompt: str) -> str | None:
        try:
            return input(prompt)
        except EOFError:
            return None
