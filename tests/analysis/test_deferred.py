from extractor.model.deferred import Deferred, loaded


def test_records_are_loaded_once_and_only_when_they_are_read():
    loads = []
    records = Deferred(lambda: loads.append(1) or ["a", "b"])
    assert loads == []
    assert (len(records), records[1], [*reversed(records)]) == (2, "b", ["b", "a"])
    assert records == ("a", "b") != Deferred(list)
    assert loads == [1]


def test_one_pass_keeps_nothing():
    records = Deferred(lambda: [object()])
    assert loaded(records) != loaded(records)
