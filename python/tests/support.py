"""Small suites, and helpers for the tests."""

import json
import subprocess
import sys
import textwrap
from pathlib import Path

SHIPPED = ["boxes", "ledger", "patch-contracts", "reservation-replay"]
STRUCTURED = ["initial_state", "expected_state", "steps"]
# Long enough for a busy machine. It only turns a hang into a failure.
TIMEOUT = 120


def settings(name, more=""):
    return f"edition: 2\nname: {name}\nversion: 1.0.0\nlicence: Apache-2.0\nlanguages: [en]\n{more}"


# Left to chance, this walk seldom comes home.
WALK = {
    "suite.yaml": settings("walk", "levels:\n  short: {steps: 2..3}\n  long: {steps: 9}\n"),
    "contract.scn": """
contract walk {
  state { given x: int = 0 }
  op move(by: int(-9..9)) { set x += by }
  fn home() -> bool = x == 0
  generate {
    1: move(any)
    1: ask home()
  }
}
scenario there-and-back { family home; move(2); move(-2); ask home() }
""",
    "templates/en.yaml": """
rules:
  moving: A move adds its number to x.
operations:
  move: move by {{ by }}
questions:
  home: Is x 0 now?
""",
}

# Five steps make only 52 problems, each under many names.
LAMPS = {
    "suite.yaml": settings("lamps"),
    "contract.scn": """
contract lamps {
  symbol Lamp
  state { lit: set<Lamp> unordered = [] }
  op flip(lamp: Lamp) { if lit has lamp { remove lit lamp } else { add lit lamp } }
  generate {
    pool Lamp = ["hall", "porch", "attic", "shed", "den"]
    initial { lit: [] }
    1: flip(any)
  }
}
scenario once { family flips; flip("hall") }
""",
    "templates/en.yaml": """
rules:
  flipping: Flipping a lamp lights it, or puts it out if it is lit.
operations:
  flip: flip {{ lamp }}
""",
}

# Values that a reader which guesses types would change.
HARD_VALUES = {
    "suite.yaml": settings("hard-values"),
    "contract.scn": """
contract hard {
  state { count: int = 0, note: text? = null }
}
scenario null { family NaN; set count = 9007199254740991; set note = "2024-03-01" }
scenario marks { family NA; set note = "001 \\"é\\" 😀 \\u2028" }
""",
}


def answer(item):
    return json.dumps(item["expected_state"])


def parsed(row):
    """The item that a row of a table stands for."""
    structured = [*STRUCTURED, "turns", "tools", "messages"]
    return {name: json.loads(value) if name in structured else value for name, value in row.items()}


def write_suite(folder, files):
    for name, text in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return folder


def files_in(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def python_command(source):
    return [sys.executable, "-c", textwrap.dedent(source)]


def run_python(source, stdin=b""):
    """Gives what a new interpreter prints. A crash there fails the test, and not the whole run."""
    done = subprocess.run(python_command(source), input=stdin, capture_output=True, timeout=TIMEOUT)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


def run_scenc(*arguments):
    command = [sys.executable, "-m", "scenc", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=TIMEOUT)
