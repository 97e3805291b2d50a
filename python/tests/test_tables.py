import os
from pathlib import Path

import pytest

import scenc
from cloakroom import attendant, play
from support import HARD_VALUES, answer, files_in, parsed

arrow = pytest.importorskip("pyarrow")
parquet = pytest.importorskip("pyarrow.parquet")


@pytest.fixture(params=["dataset", "empty dataset", "release with variants", "hard values"])
def source(request, data, release, walk):
    if request.param == "hard values":
        return scenc.from_sources(HARD_VALUES).build("hard")
    return {"dataset": data, "empty dataset": walk.dataset(size=0), "release with variants": release}[request.param]


def test_arrow_and_parquet_hold_exact_strings(source):
    table = source.to_arrow()
    assert set(table.schema.types) == {arrow.string()}
    assert list(map(parsed, table.to_pylist())) == list(source)
    source.to_parquet("new/rows.parquet")
    assert parquet.read_table("new/rows.parquet").equals(table)
    assert os.listdir("new") == ["rows.parquet"]


def test_pandas_holds_exact_strings(source):
    pytest.importorskip("pandas")
    frame = source.to_pandas()
    assert "prompt" in frame.columns
    assert list(map(parsed, frame.to_dict("records"))) == list(source)
    assert all(source.judge(row, row["expected_state"]).reward == 1 for _, row in frame.iterrows())


def test_datasets_holds_exact_strings(source):
    pytest.importorskip("datasets")
    assert list(map(parsed, source.to_datasets())) == list(source)


def test_conversations_and_messages_survive_every_table(cloakroom, tool_release):
    pandas, datasets = pytest.importorskip("pandas"), pytest.importorskip("datasets")
    with_shots = cloakroom.dataset(size=2, steps=3, deliver="prompt", system=True, shots=1)
    sources = [tool_release, cloakroom.dataset(size=2, steps=3, deliver="turns"), with_shots]
    for source in sources:
        source.to_parquet("rows.parquet")
        tables = [parquet.read_table("rows.parquet").to_pylist(), source.to_pandas().to_dict("records")]
        for rows in [*tables, source.to_datasets()]:
            assert list(map(parsed, rows)) == list(source)

    # Joined, they have None or NaN in the columns that a row lacks.
    joined = datasets.concatenate_datasets([source.to_datasets() for source in sources])
    frame = pandas.concat([source.to_pandas() for source in sources])
    for first, last in [(joined[0], joined[-1]), (frame.iloc[0], frame.iloc[-1])]:
        assert play(cloakroom.episode(first), attendant).verdict == "pass"
        assert cloakroom.judge(last, last["expected_state"]).verdict == "pass"


def test_a_data_frame_of_responses_is_not_taken_for_paths(release):
    frame = pytest.importorskip("pandas").DataFrame({"id": item["id"], "response": answer(item)} for item in release)
    with pytest.raises(scenc.Error, match="to_dict"):
        release.score(frame)
    assert release.score(frame.to_dict("records"))["passed"] == len(release)


def test_parquet_is_written_in_row_groups(data, monkeypatch):
    monkeypatch.setattr("scenc._parquet.GROUP_CHARACTERS", 50_000)
    data.to_parquet("rows.parquet")
    assert parquet.ParquetFile("rows.parquet").num_row_groups > 2
    assert list(map(parsed, parquet.read_table("rows.parquet").to_pylist())) == list(data)


def test_a_url_names_a_file_system(data, tmp_path):
    data.to_parquet((tmp_path / "rows.parquet").as_uri())
    assert parquet.read_table("rows.parquet").num_rows == 30
    with pytest.raises(scenc.Error, match="cannot write"):
        data.to_parquet("unknown://rows.parquet")


def test_an_endless_dataset_makes_no_table(walk):
    endless = walk.dataset()
    writers = [lambda: endless.to_parquet("rows.parquet"), lambda: endless.to_parquet("parts", rows_per_file=5)]
    for call in [endless.to_arrow, endless.to_pandas, *writers]:
        with pytest.raises(scenc.Error, match=r"(?s)endless.*`size`"):
            call()
    assert os.listdir() == []


def test_a_failure_leaves_the_earlier_file(reservations):
    release = reservations.build("release")
    release.to_parquet("out/rows.parquet")
    before = files_in("out")
    rows = Path("release/reservation_replay.jsonl")
    rows.write_bytes(rows.read_bytes()[:-100])
    with pytest.raises(scenc.Error, match=r"reservation_replay\.jsonl"):
        release.to_parquet("out/rows.parquet")
    assert files_in("out") == before


def test_only_a_file_is_replaced(data):
    os.mkdir("folder")
    os.mkfifo("pipe")
    for path in ("folder", "pipe"):
        with pytest.raises(scenc.Error, match="is not a file"):
            data.to_parquet(path)
    with pytest.raises(scenc.Error, match="cannot write"):
        data.to_parquet("pipe/rows.parquet")


def test_parts_hold_the_same_rows_in_order(data):
    data.to_parquet("parts", rows_per_file=2)
    assert sorted(os.listdir("parts")) == [f"part-{number:05}.parquet" for number in range(15)]
    assert parquet.read_table("parts").equals(data.to_arrow())


def test_parts_never_join_older_ones(data):
    data.to_parquet("parts", rows_per_file=10)
    before = files_in("parts")
    with pytest.raises(scenc.Error, match="not an empty folder"):
        data.to_parquet("parts", rows_per_file=20)
    assert files_in("parts") == before


def test_a_failure_leaves_no_parts(data, monkeypatch):
    def fail_late(self, indices, as_text):
        if indices.start == 20:
            raise KeyboardInterrupt
        return draw(self, indices, as_text)

    draw = scenc.Dataset._items_between
    monkeypatch.setattr(scenc.Dataset, "_items_between", fail_late)
    with pytest.raises(KeyboardInterrupt):
        data.to_parquet("parts", rows_per_file=10)
    assert os.listdir("parts") == []


def test_dask_workers_write_the_same_files_as_one_process(data, tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    data.to_parquet("alone", rows_per_file=4)
    cluster = distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=tmp_path / "dask",
    )
    with cluster, distributed.Client(cluster) as client:
        # The workers are separate processes, so only this one loses the power to write.
        monkeypatch.setattr("scenc._parquet.write_file", None)
        data.to_parquet("workers", client=client, rows_per_file=4)
        data.to_parquet("one-part", client=client)
    assert files_in("workers") == files_in("alone")
    assert parquet.read_table("one-part").equals(data.to_arrow())
