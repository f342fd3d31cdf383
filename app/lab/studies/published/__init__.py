"""The field's classic results, each run again beside its published value."""

from collections.abc import Callable
from typing import NamedTuple

from app.lab.studies.published import layered, recurrent, unsupervised, worked
from app.lab.studies.published.finding import Finding
from app.runs.library import Library


class Case(NamedTuple):
    title: str
    rerun: Callable[[Library, int], list[Finding]]  # given the number of seeds


CASES = {
    "not": Case("A NOT gate by the perceptron rule", worked.not_gate),
    "census": Case("Linearly separable Boolean functions", worked.census),
    "mazur": Case("Mazur's worked step of backprop", worked.mazur),
    "handbook": Case("XOR in the PDP handbook", worked.handbook_xor),
    "sonar": Case("Sonar (Gorman & Sejnowski 1988)", layered.mines_and_rocks),
    "symmetry": Case("Symmetry (Rumelhart, Hinton & Williams 1986)", layered.symmetry),
    "small": Case("Encoder, parity and XOR (Rumelhart, Hinton & Williams 1986)", layered.small_problems),
    "temporal-xor": Case("XOR in time (Elman 1990)", recurrent.temporal_xor),
    "syllables": Case("ba, dii, guuu (Elman 1990)", recurrent.syllables),
    "words": Case("Words (Elman 1990)", recurrent.words),
    "reber": Case("The Reber grammar", recurrent.reber),
    "foldiak": Case("The trace rule (Földiák 1991)", unsupervised.foldiak),
    "dipoles": Case("Dipoles (Rumelhart & Zipser)", unsupervised.dipoles),
    "hopfield": Case("Hopfield capacity", unsupervised.hopfield),
    "past-tense": Case("The past tense (after Rumelhart & McClelland 1986)", layered.u_shape),
}
