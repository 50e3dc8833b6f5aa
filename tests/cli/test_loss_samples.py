import pytest

HINGE = ("loss", "max(0, 1 - z)", "--timeout", 3000)
CLASS = ("--bound", 1, "--class-size", 1000)


def test_both_questions_are_answered_and_their_certificates_replay(command):
    run = command(
        *HINGE, *CLASS, "--samples", "1e5", "--wanted", 0.05, "--certificates", "out", "--json"
    )
    assert run.code == 0
    assert run.json["sample_bound"]["excess_error"] == "0.0292"
    assert run.json["sample_size"]["samples"] == 33910
    replayed = command("replay", "out")
    assert replayed.code == 0
    assert "expectation.fubini" in replayed.out
    assert "finite_class_guarantee" in replayed.out


def test_the_loss_is_read_as_the_other_options_say(command):
    run = command("loss", "max(0, 1 + z)", "--mirror", *HINGE[2:], *CLASS, "--samples", 10**5)
    assert "ΔR ≤ 0.0292, with probability at least 0.95" in run.out
    assert "its approximation error, the least ΔR_φ in it, is at most 0\n" in run.out


def test_a_sample_that_is_too_small_leaves_it_undecided(command):
    run = command(*HINGE, *CLASS, "--samples", 10)
    assert run.code == 3
    assert "undecided: no bound below 1" in run.out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (CLASS, "--bound needs --samples or --wanted"),
        (("--samples", 100, "--class-size", 5), "need --bound"),
        (("--samples", 100, "--bound", 1), "one of --class-size and --vc-dimension"),
        (("--samples", 100, *CLASS, "--vc-dimension", 2), "one of --class-size and --vc-dimension"),
        (("exp(-z)", "--samples", 100, *CLASS), "take one formula"),
        (("--samples", 100, *CLASS, "--where", "abs(z) <= 1"), "with no conditions"),
    ],
)
def test_options_that_do_not_fit_together(command, arguments, message):
    run = command("loss", "max(0, 1 - z)", *arguments)
    assert run.code == 2
    assert message in run.err
