from core.evaluation.dataset import read_index, read_indexes


def index_in(folder, writers, collection=""):
    folder.mkdir(parents=True)
    rows = (f"{writer}.png,{writer},{collection}" for writer in writers)
    (folder / "index.csv").write_text("\n".join(["file,writer,collection", *rows]))
    return folder / "index.csv"


def test_folders_of_one_name_do_not_share_their_writers(tmp_path):
    first, second = (index_in(tmp_path / lab / "data", ["001"]) for lab in ("labA", "labB"))
    a, b = read_indexes([first, second, first])
    assert a.writer != b.writer
    assert (a.collection, b.collection) == ("labA/data/index.csv", "labB/data/index.csv")


def test_indexes_that_name_one_collection_share_writers_and_folds(tmp_path):
    writers = [f"{number:03}" for number in range(15)]
    whole = index_in(tmp_path / "2020", writers, "School survey")
    later = index_in(tmp_path / "2024", writers[::4], "School survey")
    rows = read_indexes([whole, later])
    assert {row.collection for row in rows} == {"School survey"}
    assert len({(row.writer, row.fold) for row in rows}) == 15
    assert [row.fold for row in rows[:15]] == [row.fold for row in read_index(whole)]


def test_a_folder_s_name_states_no_script(tmp_path):
    index = index_in(tmp_path / "arabic_students", ["001"])
    assert read_index(index)[0].script == ""
    assert read_index(index, script="latin")[0].script == "latin"


def test_an_index_from_a_spreadsheet_on_another_system_is_read_as_meant(tmp_path):
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages" / "a.png").touch()
    index = tmp_path / "index.csv"
    index.write_text("file,writer,label,kind,script\npages\\a.png,w1,Simulated,Rendered,Latin")
    (row,) = read_index(index)
    assert (row.label, row.rendered, row.script) == ("simulated", True, "latin")
    assert row.path.exists()
