from contextlib import closing

from ocpipe.pipeline.record_store import RecordStore


def test_records_come_back_by_key_and_in_order(tmp_path):
    with closing(RecordStore(tmp_path / "store")) as store:
        for number, key in enumerate(["é", "007", "7", "007"]):
            store.add(key, {"text": "🙂", "number": number})
        grouped = {key: [record["number"] for record in store.get(key)] for key in store.sorted_keys()}
        assert list(grouped.items()) == [("007", [1, 3]), ("7", [2]), ("é", [0])]
        assert store.get("absent") == []


def test_only_what_is_committed_lasts(tmp_path):
    with closing(RecordStore(tmp_path / "store")) as store:
        store.add("kept", {})
        store.add("removed", {})
        store.remove(["removed"])
        store.commit()
        store.add("late", {})
    with closing(RecordStore(tmp_path / "store")) as store:
        assert list(store.sorted_keys()) == ["kept"]
