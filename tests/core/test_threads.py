import time

import pytest

from segtrack_core.threads import even_ranges, map_items, map_ranges


@pytest.mark.parametrize(("count", "most"), [(0, 5), (1, 5), (3, 1), (321, 48), (1000, 999)])
def test_ranges_cover_everything_once(count, most):
    ranges = even_ranges(count, most)
    assert [index for start, stop in ranges for index in range(start, stop)] == list(range(count))
    assert all(0 < stop - start <= most for start, stop in ranges)


def test_nested_calls_do_not_deadlock():
    sums = map_items(lambda count: sum(map_ranges(lambda start, stop: stop - start, count, 2)), range(40))
    assert sums == list(range(40))


def test_an_error_from_progress_drops_the_waiting_items():
    started = []

    def stop(_):
        raise KeyError

    with pytest.raises(KeyError):
        map_items(lambda item: (started.append(item), time.sleep(0.01)), range(2000), stop)
    count = len(started)
    time.sleep(0.05)
    assert len(started) == count < 2000
