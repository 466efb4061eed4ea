"""Tables through the command line, written by Python's own csv and datetime."""

import csv
import io
import random
from datetime import datetime, timedelta

import pytest

SCENARIO = """
format = 1
[run]
until = "40 d"
[simulators.weather]
kind = "table"
file = "weather.csv"
time = "Date"
[record]
ports = ["weather.Rain Depth", "weather.note"]
[measures]
rain = { sum = "weather.RAIN DEPTH" }
"""


@pytest.mark.parametrize(
    ("separator", "line_end", "quoting", "date_format", "marks"),
    [
        (",", "\n", csv.QUOTE_MINIMAL, "%Y-%m-%d", ",."),
        (",", "\r\n", csv.QUOTE_ALL, "%m/%d/%y %I:%M %p", ",."),
        (";", "\r\n", csv.QUOTE_MINIMAL, "%d.%m.%Y", ".,"),
        (";", "\n", csv.QUOTE_ALL, "%d/%m/%y", " ,"),
        ("\t", "\n", csv.QUOTE_MINIMAL, "%A, %B %d, %Y", "'."),
    ],
)
def test_a_table_arrives_as_it_was_written(simweft, separator, line_end, quoting, date_format, marks):
    draw = random.Random(date_format)
    rows = [
        (day, draw.randrange(10**7) / 100, "<" + "".join(draw.choices(',;\t"\n 비', k=5)) + ">")
        for day in range(40)
    ]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=line_end, quoting=quoting)
    writer.writerows([["Weather, by day"], [], ["date", " Rain depth (mm)", "NOTE"]])
    for day, rain, note in draw.sample(rows, len(rows)):
        date = datetime(2012, 2, 1) + timedelta(days=day)
        writer.writerow([date.strftime(date_format), f"{rain:,}".translate(str.maketrans(",.", marks)), note])
    simweft.write("weather.csv", text.getvalue())

    result = simweft.json("run", simweft.write("s.toml", SCENARIO))

    assert result["measures"]["rain"] == pytest.approx(sum(rain for _, rain, _ in rows))
    assert simweft.query("s.db", "SELECT time_ns, port, value FROM trace ORDER BY seq") == [
        (day * 86_400 * 10**9, port, value)
        for day, rain, note in rows
        for port, value in (("note", note), ("rain_depth", rain))
    ]


def test_bad_cells_are_listed_at_once_but_only_in_columns_in_use(simweft):
    simweft.write(
        "weather.csv", "date,rain depth,note,wind\n2012-01-01,1O,a,?\n2012-01-02,,b,1\n2012-01-09,1,c,1\n"
    )
    report = simweft.refuses("check", simweft.write("s.toml", SCENARIO))
    assert "weather.csv:2:2" in report
    assert "weather.csv:3:2" in report
    assert "wind" not in report


def test_a_table_that_cannot_be_read_causes_no_complaint_about_dates(simweft):
    simweft.write("weather.csv", "date,rain depth\nsoon,1\n")
    text = SCENARIO.replace("40 d", "30 years") + 'yearly = { sum = "weather.rain_depth", per = "year" }'
    report = simweft.refuses("check", simweft.write("s.toml", text))
    assert report.startswith("weather.csv:2:1")
    assert "s.toml" not in report
