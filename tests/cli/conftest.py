import itertools
import json
import sys
import textwrap
from dataclasses import dataclass

import pytest

from verify.cli.main import main

PREAMBLE = "from verify.logic import *\nx, y = variables('x y')\n"


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def claims(self):
        return {claim["id"]: claim for claim in self.json["claims"]}

    @property
    def verdicts(self):
        return {name: claim["verdict"] for name, claim in self.claims.items()}


@pytest.fixture
def command(capfd, monkeypatch, tmp_path):
    """Run a command in this process, from an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def run(*arguments):
        code = main(list(map(str, arguments)))
        return Run(code, *capfd.readouterr())

    return run


@pytest.fixture
def claims_file(tmp_path):
    """Write a user's file. Its first two lines are the preamble, and each file is a new module."""
    numbers = itertools.count()

    def write(text):
        path = tmp_path / f"project{next(numbers)}" / "claims.py"
        path.parent.mkdir()
        path.write_text(PREAMBLE + textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return write
