from datetime import date, datetime

import pytest

from gensim_pu.documents.column_types import spelling, type_column

DAYS = ["1971-09-20", "1995-06-01", "2020-03-02"]


def typed(cells, name="x"):
    column = type_column(name, map(spelling, cells))
    column.check()
    return column.kind, [column.labels[spelling(cell)] for cell in cells]


@pytest.mark.parametrize(
    "cells",
    [
        "September 20, 1971|June 1st, 1995|Mon, 2 Mar 2020",
        "20/09/1971|01/06/1995|2/3/2020",
        "9/20/1971 0:00|6/1/1995 0:00|3/2/2020 0:00",
        "20.09.1971|1. 6. 1995|02.03.2020.",
        "20-Sep-1971|1995/06/01|2020-03-02",
        "19710920|19950601|20200302",
        "26196|34851|43892.0",
        "20/09/1971|34851|2020-03-02",
        "\u200f20\u200f/9\u200f/1971|１／６／１９９５|2/3/2020",
        "1971年9月20日|1995年6月1日|2020年3月2日",
        "٢٠/٠٩/١٩٧١|٠١/٠٦/١٩٩٥|٠٢/٠٣/٢٠٢٠",
    ],
)
def test_dates_as_people_type_them(cells):
    assert typed([*cells.split("|"), "n.d."], "Date") == ("dates", [*DAYS, ""])


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        (["Jan 2020", "02/2020", "2020-03", 2021], ["2020-01", "2020-02", "2020-03", "2021"]),
        (["Q4 2019", "2020Q1"], ["2019-Q4", "2020-Q1"]),
        (["20.09.1971 14.30", "Sep 21 1971 2:30 pm"], [f"1971-09-2{n} 14:30:00" for n in "01"]),
        ([date(1971, 9, 20), datetime(1995, 6, 1), "2020-03-02"], DAYS),
        ([26196, 1980], ["1971-09-20", "1980"]),
        ([26196, 1980, 9000], ["1971-09-20", "1905-06-02", "1924-08-21"]),
        (["12.2019", "1.2020"], ["2019-12", "2020-01"]),
    ],
)
def test_months_quarters_and_times(cells, labels):
    assert typed(cells, "date") == ("dates", labels)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ("01/02/1971|03/04/1971", "day and month cannot be told apart. Write dates as 1971-09-20"),
        ("20/09/1971|09/21/1971", "day first in '20/09/1971', and the month in '09/21/1971'"),
        ("9/20/71|6/1/95", "century"),
        ("20-Sep-71|1-Jun-95", "century"),
        ("Jan-20|Feb-20", "century"),
        ("20/09/1971|21/09/1971|31/02/1972", "also '31/02/1972'"),
        ("1971-09-20|1971-09-21|spring", "also 'spring'"),
        ("1|2|3|4|5|6|7|8|9|about 10", "also 'about 10'"),
        ("900|1,250", "decimals or thousands"),
    ],
)
def test_what_is_unclear_is_not_guessed(cells, message):
    with pytest.raises(ValueError, match=message):
        typed(cells.split("|"))


@pytest.mark.parametrize(
    "cells",
    [
        "20 septembre 1971|1er juin 1995|2 mars 2020",
        "20. September 1971|1. Juni 1995|2. März 2020",
        "lunes, 20 de septiembre de 1971|jueves, 1 de junio de 1995",
        "20 сентября 1971 г.|1 июня 1995 г.",
        "20 Eylül 1971 14:30|1 Haziran 1995 09:00",
        "20 सितंबर 1971|1 जून 1995|2 मई 2020",
        "ngày 20 tháng 9 năm 1971|ngày 1 tháng 6 năm 1995",
        "20-août-71|1-juin-95",
        "Mon 01/02/1971|Sat 03/04/1971",
        "Septemba 20, 1971|Juni 1, 1995",
        "1971. szeptember 20.|1995. június 1.",
        "janvier 1971|mars 1995",
        "janv-20|févr-20|mars-20",
        "Ocak 2020|Şubat 2020|Nisan 2020",
        "Ocak 1971|Ekim 1972|Eylül 1973|Ocak 1974|Eylül 1975|Ekim 1976",
    ],
)
def test_dates_that_cannot_be_read_are_not_taken_for_labels(cells):
    with pytest.raises(ValueError, match="Write dates as 1971-09-20"):
        typed(cells.split("|"))


@pytest.mark.parametrize(
    "cells",
    [
        "Bush 1990|Bush 1991|Clinton 1995|Bush 2002|Obama 2009|Obama 2010",
        "McCain 2008|Obama 2008|Obama 2012|Romney 2012",
        "before 1945|after 1945",
        "1st session 1999|2nd session 1999",
        "Vol 3, 1999|Vol 4, 2000",
        "USA_25_1970|PER_26_1971",
        "20-09-1971.txt|01-06-1995.txt",
        "test-01|ctrl-01|base-01",
    ],
)
def test_labels_may_hold_years(cells):
    assert typed(cells.split("|")) == ("labels", cells.split("|"))


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        ("0,5|1,250|−3", [0.5, 1.25, -3]),
        ("1,250|1,250,000", [1250, 1250000]),
        ("1.250,5|2 000", [1250.5, 2000]),
        ("0.5|0.50|1e2", [0.5, 0.5, 100]),
        ("01|12|NA|n/a|-|#DIV/0!|None", [1, 12]),
        ("26196|34851", [26196, 34851]),
    ],
)
def test_numbers(cells, numbers):
    column = type_column("x", cells.split("|"))
    assert column.kind == "numbers"
    assert [span.first for span in column.spans.values()] == numbers


@pytest.mark.parametrize(
    "cells",
    ["1.1|1.10", "007|7", "02134|10001", "1.2.10|1.2.3", "2010-11|2011-12", "NA|ZA", "None|Islam"],
)
def test_codes_stay_codes(cells):
    assert typed(cells.split("|")) == ("labels", cells.split("|"))


def test_labels_take_their_commonest_spelling():
    cells = ["whig", "Whig", "Whig", "NA", "DİYARBAKIR  X", "Diyarbakır x"]
    assert typed(cells)[1] == ["Whig"] * 3 + [""] + ["DİYARBAKIR  X"] * 2
    assert typed(["a.txt", "A.txt"], "file")[1] == ["a.txt", "A.txt"]
