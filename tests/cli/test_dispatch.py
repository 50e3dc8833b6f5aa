import pytest

from verify.cli import list as list_command


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "no command"),
        (["chek"], "did you mean `check`"),
        (["check"], "required: ID"),
        (["check", "calibration.convx"], "nearest: calibration.convex"),
        (["show", "calibration.*"], "takes one"),
        (["all", "--jobs", "0"], "from 1 to"),
        (["all", "--seed", "-1"], "whole number"),
        (["all", "--timeout", "nan"], "seconds"),
        (["all", "--out", ""], "empty"),
        (["all", "--chek"], "unrecognized"),
        (["all", "--check"], "cannot read reports"),
        (["all", "--from", "absent"], "does not exist"),
        (["all", "--from", "."], "declares no claims"),
        (["replay", "."], "no certificates"),
        (["replay", "-x"], "cannot read the folder -x"),
    ],
)
def test_bad_input_names_its_cause(command, tmp_path, arguments, cause):
    run = command(*arguments)
    assert (run.code, run.out) == (2, "")
    assert cause in run.err
    assert "Traceback" not in run.err
    assert not list(tmp_path.iterdir())


def test_an_error_is_also_one_json_object(command):
    run = command("--json", "check", "nothing")
    assert run.json["schema"] == 1
    assert "no claim matches" in run.json["error"]


def test_a_fault_of_ours_is_never_read_as_a_refutation(command, monkeypatch):
    monkeypatch.setattr(list_command, "run", lambda options: 1 / 0)
    assert command("list").code == 3


def test_list_show_and_graph(command):
    assert command("list", "calibration.*", "--json").claims["calibration.convex"]["statement"]
    shown = command("show", "calibration.convex", "--proofs-only")
    assert shown.code == 0
    assert shown.out.startswith("calibration.convex: proved")
    assert "rests on:\n  reals.completeness" in shown.out
    graph = command(
        "graph", "calibration.wrong-sign-convex", "calibration.convex", "--format", "dot"
    )
    assert '"calibration.wrong-sign-convex" -> "calibration.convex";' in graph.out
