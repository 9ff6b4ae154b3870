"""CSV files that spreadsheets open."""

from procagent.datasets.csv_tables import as_csv


def test_text_stays_text_in_a_spreadsheet():
    assert as_csv([{"a": "=1+1", "b": -1}, {"c": "x,y"}]).splitlines() == ["a,b,c", "'=1+1,-1,", ',,"x,y"']
