import random

import pytest

from tests.ordeal import Ordeal


def test_kills_at_random_moments_lose_nothing(tmp_path):
    ordeal, chance = Ordeal(tmp_path), random.Random(6)
    for kills in range(40):
        ordeal.kill_once(chance, within=1.5 + kills / 4)  # on a slow machine, the first tag comes late
        if kills >= 4 and ordeal.acknowledged:
            break
    assert ordeal.acknowledged
    ordeal.finish()


def test_a_disk_that_takes_no_more_loses_nothing(tmp_path):
    resource = pytest.importorskip("resource")
    ordeal = Ordeal(tmp_path)
    ordeal.add_photos(30)
    victim = ordeal.start_victim(
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3 << 20, 3 << 20))
    )
    assert "disk is full" in ordeal.hear_out(victim)
    assert ordeal.acknowledged
    ordeal.check()
    ordeal.finish()
