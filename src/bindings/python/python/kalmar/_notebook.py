"""The `%%kalmar` cells of IPython and Jupyter."""

import itertools
from typing import Any

from IPython.core.error import UsageError
from IPython.display import publish_display_data

from ._errors import Error
from ._output import Output, Terminal
from ._reports import abridged
from ._session import Session

SESSION = "kalmar_session"


def install(shell: Any) -> None:
    """Adds the magic, and the variable that holds its session."""
    if SESSION not in shell.user_ns:
        shell.user_ns[SESSION] = Session()
    numbers = itertools.count(1)

    def kalmar(line: str, cell: str) -> None:
        """Runs the cell as Kalmar, in the session `kalmar_session`.

        `%%kalmar n moves` passes in the Python variables `n` and `moves`.
        """
        names = line.replace(",", " ").split()
        for name in names:
            if name not in shell.user_ns:
                raise UsageError(f"%%kalmar takes the names of Python variables, and {name!r} is none")
        if SESSION not in shell.user_ns:
            shell.user_ns[SESSION] = Session()
        session = shell.user_ns[SESSION]
        if not isinstance(session, Session):
            raise UsageError(f"`{SESSION}` must be a kalmar.Session")
        values = {name: shell.user_ns[name] for name in names}
        try:
            session._run(f"cell {next(numbers)}", cell, values, Terminal(_display))
        except Error as error:
            # IPython shows these lines in place of a traceback. The cell still fails, and stops a "run all".
            vars(error)["_render_traceback_"] = str(error).splitlines
            raise

    shell.register_magic_function(kalmar, "cell")


def _display(output: Output) -> None:
    if output._answer is None or output._answer.is_plain():
        print(output, flush=True)
    else:
        publish_display_data({"text/plain": abridged(str(output)), "text/html": output._repr_html_()})  # type: ignore[no-untyped-call]
