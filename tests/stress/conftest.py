import json

import pytest

from verify.cli.main import main


@pytest.fixture
def stress(capfd):
    """Run the command, and return its exit code and its JSON."""

    def run(*arguments):
        code = main(["stress", *map(str, arguments), "--jobs", "1", "--json"])
        return code, json.loads(capfd.readouterr().out)

    return run
