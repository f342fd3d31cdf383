"""The quick published results, held to what the papers say."""

import pytest
from typer import Typer
from typer.testing import CliRunner

from app.lab.studies.published import CASES
from app.lab.studies.published.__main__ import rerun


@pytest.fixture
def findings(library):
    return lambda case, seeds=3: CASES[case].rerun(library, seeds)


@pytest.mark.parametrize("case", ["not", "census", "mazur", "handbook"])
def test_worked_examples_come_out_as_printed(findings, case):
    assert {finding.cells()[-1] for finding in findings(case)} == {"none"}


def test_symmetry_is_solved_with_mirrored_weights_in_the_ratio_one_two_four(findings):
    solved, lopsided, middle, largest = findings("symmetry", 6)
    assert solved.mean >= 1
    assert lopsided.mean < 0.02
    assert (middle.mean, largest.mean) == pytest.approx((2, 4), rel=0.05)


def test_the_small_problems_can_be_solved(findings):
    assert all(finding.mean >= 1 for finding in findings("small"))


def test_error_dips_where_the_next_item_can_be_known(findings):
    third, others, _ = findings("temporal-xor", 2)
    assert max(third.ours) < min(others.ours) - 0.05
    consonants, vowels = findings("syllables", 2)
    assert max(vowels.ours) < min(consonants.ours) / 2


def test_the_reber_grammar_is_learnt(findings):
    assert min(findings("reber")[0].ours) >= 0.988


def test_invariance_needs_the_trace(findings):
    with_trace, without = findings("foldiak")
    assert min(with_trace.ours) >= 0.67
    assert max(without.ours) < 0.5


def test_two_units_divide_the_dipole_grid(findings):
    smaller, border = findings("dipoles")
    assert min(smaller.ours) >= 6
    assert border.mean < 9


def test_the_command_prints_a_table_and_refuses_an_unknown_case():
    command = Typer()
    command.command()(rerun)
    assert (
        "| Updates until it is below 0.04 | 288 | 288 |" in CliRunner().invoke(command, ["handbook"]).output
    )
    assert "There is no case" in CliRunner().invoke(command, ["nothing"]).output
