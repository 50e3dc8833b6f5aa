"""What the runner does besides giving verdicts."""

import os
from itertools import count

import pytest

from verify.claims.discovery import discover
from verify.memory import with_room_for_frames
from verify.runner.examination import Settings
from verify.runner.pool import Pool
from verify.runner.scheduler import Runner


def test_endless_chores_hold_up_no_verdict():
    chores, name = count(), "analysis.exp-positive"
    with Runner(discover(), Settings(experiments=frozenset(), fresh=True)) as runner:
        assert runner.check([name], chores)[name].verdict == "proved"
    assert next(chores) > 0


def test_a_worker_that_was_started_ahead_gets_the_first_task():
    with Pool(os.path.abspath, 2, 60) as pool:
        pool.start_one()
        (ahead,) = pool._idle
        assert list(pool.map(["a"])) == [("a", os.path.abspath("a"))]
        assert pool._idle == [ahead] and ahead.history == {"a"}
    assert not ahead.process.is_alive()


def test_room_for_frames_changes_no_result_and_no_limit():
    def endless():
        return endless()

    assert with_room_for_frames(lambda: 3) == 3
    with pytest.raises(RecursionError):
        with_room_for_frames(endless)
