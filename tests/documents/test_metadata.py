import json
import os
import pickle
import threading
from datetime import date
from pathlib import Path

import pytest
from click.testing import CliRunner

from gensim_pu import PUModel, TextReader
from gensim_pu.cli import cli
from gensim_pu.documents.stream import DocumentStream

PATTERN = "{country}_{year}.txt"
COUNTRIES = "Countries;\n\nCountry;region\nPeru;America\nSouth_Africa;Africa\nChad;Africa\n"


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text="Some words here."):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, "utf-8")
    return name


def table(cells, key="date"):
    rows = [f"{cell}\t{'xy'[at % 2]}\t{at}" for at, cell in enumerate(cells.split("|"))]
    return write("t.tsv", "\n".join([f"{key}\tside\ttext", *rows]))


def chosen(*conditions):
    flags = [f"--where={each}" for each in conditions]
    result = CliRunner().invoke(cli, ["preview", "t.tsv", "--column=text", "--json", "-n9", *flags])
    if result.exit_code:
        raise ValueError(result.output)
    return "".join(each["text"] for each in json.loads(result.stdout)["first_texts"])


@pytest.mark.parametrize(
    "cells",
    [
        "1971-09-20|1995-06-01|1995-06-30T23:30-05:00|2000-12-31|NA",
        "20/09/1971|01/06/1995|30/06/1995 23:30|31/12/2000|",
        "September 20, 1971|June 1, 1995|June 30, 1995|December 31, 2000|unknown",
        "26196|34851|34880.98|36891|#N/A",
    ],
)
def test_a_bound_covers_its_whole_day_month_or_year(cells):
    reader = TextReader(table(cells), column="text")
    assert chosen("date>=1995-06-01") == chosen("date>1971") == "123"
    assert chosen("date<=1995-06-30") == chosen("date<=June 1995") == chosen("date<2000") == "012"
    assert chosen("date>=2000") == chosen("date>1995-06") == "3"
    assert chosen("date=1995") == "12"
    assert chosen("date!=1995") == "034"
    # The row that shows the order of day and month is not among the chosen ones.
    assert list(reader.where(side="y").where(date=date(1995, 6, 1)).texts()) == ["1"]
    assert list(reader.where(date=range(1990, 2001)).texts()) == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("cells", "condition", "rows"),
    [
        ("1999|NA|2000", "x>=2000", "2"),
        ("1994|1996", "x>=1995-06-01", "1"),
        ("26196|34851", "x>=1995-06-01", "1"),
        ("20/09/1971|02/03/1995|02/07/1995", "x>=01/06/1995", "2"),
        ("01/02/1971|03/04/1971", "x=01/02/1971", "0"),
        ("2020-01-01T23:30-05:00|2020-01-02T01:00Z", "x>2020-01-02T03:00Z", "0"),
        ("0,5|1,25|10", "x>0.75", "12"),
        ("0,5|1,25|10", "x<=1,25", "01"),
        ("01|02", "x=2", "1"),
        ("007|7", "x=7", "1"),
        ("007|7|012", "x>7", "2"),
        ("1.1|1.10|1.2", "x=1.10", "1"),
        ("1.1|1.10|1.2", "x>=1.2", "12"),
        ("1234567890123456789|1234567890123456788", "x=1234567890123456788", "1"),
        ("Whig|whig|Tory", "x=WHIG", "01"),
    ],
)
def test_where_reads_a_column_as_groups_do(cells, condition, rows):
    table(cells, "x")
    assert chosen(condition) == rows


@pytest.mark.parametrize(
    ("cells", "condition", "message"),
    [
        ("01/02/1971|03/04/1971", "date>=1971-03", "day and month"),
        ("01/02/1971|03/04/1971", "date=1971-02-01", "day and month"),
        ("1971-09-20|1995-06-01", "date>01/06/1995", "day and month"),
        ("1971-09-20|1995-06-01", "date>soon", "cannot compare"),
        ("1971-09-20|1995-06-01", "date>1995-02-31", "cannot compare"),
        ("3|4", "date>1995-06-01", "cannot compare"),
    ],
)
def test_a_condition_that_cannot_be_judged(cells, condition, message):
    table(cells)
    with pytest.raises(ValueError, match=message):
        chosen(condition)


def test_labels_that_mean_the_same_are_one():
    def labels(cells):
        return "|".join(TextReader(table(cells, "x"), column="text").labels("x"))

    assert labels("smith|Smith|Smith|NA|Jones") == "Smith|Smith|Smith||Jones"
    assert labels("20/09/1971|1971-09-20|1/6/1995") == "20/09/1971|20/09/1971|1/6/1995"
    assert labels("007|7|True") == "007|7|True"


def test_labels_and_years_are_chosen_in_one_reading(monkeypatch):
    reader = TextReader(table("1999|2000|NA", "year"), column="text")
    readings, read = [], DocumentStream.documents
    monkeypatch.setattr(DocumentStream, "documents", lambda self: readings.append(1) or read(self))
    assert list(reader.where(side="X", year=range(1990, 2010)).texts()) == ["0"]
    assert len(readings) == 1


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_typed_too():
    os.mkfifo("pipe.csv")
    rows = "date,text\n01/06/1995,a\n20/09/1971,b\n"
    threading.Thread(target=write, args=("pipe.csv", rows), daemon=True).start()
    assert list(TextReader("pipe.csv", column="text").where(date="1995-06")) == [["a"]]


@pytest.fixture
def speeches():
    for name in ("peru_1999", "peru_2004", "south_africa_1999"):
        write(f"speeches/{name}.txt", f"Some words of {name[:-5]}.")
    return "speeches"


def metadata_of(*args, **options):
    return [document.metadata for document in TextReader(*args, **options).documents()]


def test_names_and_a_table_give_columns(speeches):
    countries = write("speeches/countries.csv", COUNTRIES)
    reader = TextReader(speeches, name_pattern=PATTERN, metadata=countries)
    african = pickle.loads(pickle.dumps(reader.where(region="Africa")))
    assert [document.metadata for document in african.documents()] == [
        {"country": "south_africa", "year": "1999", "region": "Africa"}
    ]
    assert list(reader.labels("region")) == ["America", "America", "Africa"]


@pytest.mark.parametrize(
    ("name", "pattern", "values"),
    [
        ("a/whig/1850.TXT", "{party}/{year}.txt", {"party": "whig", "year": "1850"}),
        ("a/x_y_1850.txt", "{who}_{year:d}", {"who": "x_y", "year": "1850"}),
        ("a/cafe\u0301 (3).txt", "{place} ({}).txt", {"place": "café"}),
    ],
)
def test_patterns(name, pattern, values):
    assert metadata_of(write(name), name_pattern=pattern) == [values]


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("{country}-{year}.txt", "peru_1999.txt does not fit"),
        ("{a}{b}.txt", "in two ways"),
        ("*.txt", "fields in braces"),
        ("{a}_{a}.txt", "different fields"),
        ("{a", "fields in braces"),
    ],
)
def test_bad_patterns(speeches, pattern, message):
    with pytest.raises(ValueError, match=message):
        TextReader(speeches, name_pattern=pattern)


def test_a_name_does_not_replace_a_column():
    with pytest.raises(ValueError, match="another 'year' than its file's name"):
        metadata_of(write("1999.csv", "year,text\n2004,a"), column="text", name_pattern="{year}")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("country,region\nperu,America", "no row with country 'south_africa'"),
        ("country,region\nperu,a\nPeru,b", "country 'Peru' twice, in line 2 and line 3"),
        ("land,region\nperu,a", "one of 'country', 'year', 'file'"),
    ],
)
def test_bad_tables(speeches, rows, message):
    with pytest.raises(ValueError, match=message):
        list(TextReader(speeches, name_pattern=PATTERN, metadata=write("m.csv", rows)))


def test_a_mapping_is_no_table(speeches):
    with pytest.raises(TypeError, match="name or a frame, not dict"):
        TextReader(speeches, metadata={"peru": "America"})


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_a_frame_is_joined_on_every_shared_column(speeches, library):
    rows = {"year": [2004.0, 1999.0, 1999.0], "country": ["peru", "peru", "south_africa"]}
    frame = pytest.importorskip(library).DataFrame(rows | {"rank": [1, 2, 3]})
    found = metadata_of(speeches, name_pattern=PATTERN, metadata=frame)
    assert [each["rank"] for each in found] == [2, 1, 3]


def test_keys_may_be_files_or_dates():
    files = [write("c/north/1.txt"), write("c/south/1.txt"), write("c/1971-09-20.txt")]
    by_file = write("m.csv", "file,n\nsouth/1.txt,b\nnorth/1.txt,a\n1971-09-20.txt,c")
    assert metadata_of(files, metadata=by_file) == [{"n": n} for n in "abc"]
    by_date = write("m.csv", "date,n\n20/09/1971,a")
    assert metadata_of(files[2], name_pattern="{date}", metadata=by_date)[0]["n"] == "a"


def test_the_table_is_an_input_of_which_a_model_keeps_nothing(speeches):
    write("countries.csv", COUNTRIES)
    line = ["train", speeches, "--name-pattern", PATTERN, "--metadata", "countries.csv"]
    line += ["--where", "region=America", "--min-count", "1", "--vector-size", "2", "--force", "-o"]
    assert "is also an input" in CliRunner().invoke(cli, [*line, "countries.csv"]).output
    assert CliRunner().invoke(cli, [*line, "m.model"]).exit_code == 0
    model = PUModel.load("m.model")
    assert "peru" in model.wv and len(model.wv) == 4
    assert not any(part in pickle.dumps(model) for part in (b"countries", b"America", b"{year}"))
