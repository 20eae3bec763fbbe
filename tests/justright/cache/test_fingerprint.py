from threading import Lock

from justright.cache.fingerprint import Fingerprint


def test_fingerprint_changes_only_with_its_value():
    values = [1, 2]
    before = Fingerprint(values)
    assert before.is_complete
    assert Fingerprint(values) == before
    values.append(3)
    assert Fingerprint(values) != before


def test_fingerprint_of_unpicklable_value_equals_no_other():
    lock = Lock()
    assert not Fingerprint(lock).is_complete
    assert Fingerprint(lock) != Fingerprint(lock)
