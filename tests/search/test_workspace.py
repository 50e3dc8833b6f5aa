from verify.read.symbolic import read_condition
from verify.search.workspace import Workspace


def test_work_ends_a_search_long_before_the_clock_does():
    workspace, rounds = Workspace(3000), []

    def endless():
        while True:
            workspace.spend(1)
            rounds.append(None)

    assert workspace.attempt(endless, work=100) is None
    assert len(rounds) == 100
    assert not workspace.ran_out


def test_lemmas_count_as_work_and_one_that_is_found_is_kept():
    workspace, proofs = Workspace(3000), []

    def two_lemmas():
        for text in ("exp(x) >= 1 + x", "cosh(x) >= 1 + x^2/2"):
            proofs.append(workspace.find_proof(read_condition(text), [], 5000))
        return True

    assert workspace.attempt(two_lemmas, work=1) is None
    assert [proof is not None for proof in proofs] == [True]
    assert workspace.attempt(two_lemmas, work=5000)
