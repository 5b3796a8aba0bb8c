import pytest

from respira_tui.sheets.cell_text import guarded, unguarded
from respira_tui.sheets.respelling import habits, is_fragile


@pytest.mark.parametrize(
    ("exported", "cell"),
    [
        *[("007", "7"), ("19.90", "19.9"), ("19.90", "19,9"), ("1E5", "1.00E+05"), ("+4412345", "4412345")],
        *[("4111111111111111", "4.11111E+15"), ("4111111111111111", "4111111111111110"), ("50%", "50.00%")],
        *[
            ("123456789012", "123457000000"),
            ("-0.127758291234", "-0.12775829"),
            ("$5", "$5.00"),
            ("(12)", "-12"),
        ],
        *[("2030-01-02 14:30:15", "1/2/2030 14:30"), ("2030-01-02 14:30:15", "01/02/30 02:30 PM")],
        *[
            ("2030-01-02", "02.01.2030"),
            ("2030-01-02", "47485"),
            ("2030-01-02T00:00:00", "2030-01-02"),
            ("14:30", "2:30:00 PM"),
        ],
        *[
            ("1-2", "2-Jan"),
            ("3/4", "04/03/2031"),
            ("1.5", "01. Mai"),
            ("MAR1", "1-Mar"),
            ("2030-05", "May-30"),
        ],
        *[("1.2.3", "01.02.2003"), ("true", "TRUE"), ("false", "FALSCH"), ("March 5, 2030", "5-Mar-30")],
    ],
)
def test_what_a_spreadsheet_makes_of_a_cell_is_no_edit(exported, cell):
    assert is_fragile(exported)
    assert habits(exported, cell)


@pytest.mark.parametrize(
    ("exported", "cell"),
    [
        *[("19.90", "19.91"), ("19.90", "20"), ("19.90", "1990"), ("007", "8"), ("1.5", "5 lbs"), ("5", "")],
        *[("4111111111111111", "4111111111111112"), ("123456789012", "123456789013"), ("12", "12%")],
        *[("2030-01-02", "2030-02-01"), ("2030-01-02 14:30:15", "1/2/2030 14:31"), ("1-2", "3-Jan")],
        *[
            ("true", "FALSE"),
            ("19.99", "2.00E+02"),
            ("1234.5", "1235"),
            ("Jan 5", "Jan 6"),
            ("5 May", "5 Jun"),
        ],
    ],
)
def test_an_edit_is_told_from_it(exported, cell):
    assert not habits(exported, cell)


@pytest.mark.parametrize(
    "text", ["=1", "'=1", "a;=1", "a;'=1", "\n\n- a", "it's", "-5", "'-5", ' "@x', "a\t'"]
)
def test_a_guarded_formula_comes_back(text):
    assert unguarded(guarded(text)) == text
