"""The studies that train networks show their effects."""

import numpy as np
import pytest

from app.data.tasks.verbs import sounds_in, verbs
from app.lab.experiments.conduct import reopen
from app.lab.experiments.summary import grouped
from app.lab.studies.bias_variance import GRID
from app.lab.studies.spelling import pronounce, spoken, with_ed
from app.runs.replay import finish
from app.runs.snapshot import snapshot

BY_SPELLING = {verb.spelling: verb for verb in verbs()}


def mean(outcomes, measure, **levels):
    (group,) = grouped(outcomes, **levels)
    return group.spread(measure).mean


def test_polynomial_bias_and_variance_match_their_closed_forms(study):
    design, outcomes = study("bias-variance", degrees=[1, 7], hidden=[1], sizes=[12], repeats=400, epochs=1)
    x = np.linspace(-1, 1, 12)
    for degree in (1, 7):
        smoother = np.vander(GRID, degree + 1) @ np.linalg.pinv(np.vander(x, degree + 1))
        parts = design.parts(*grouped(outcomes, learner="polynomial", complexity=degree))
        assert parts.variance == pytest.approx(0.35**2 * (smoother**2).sum(axis=1).mean(), rel=0.12)
        bias = smoother @ np.sin(np.pi * x) - np.sin(np.pi * GRID)
        assert parts.bias_squared == pytest.approx((bias**2).mean(), abs=0.002)


def test_a_large_network_trades_bias_for_variance_and_more_data_tames_it(study):
    design, outcomes = study("bias-variance", degrees=[1], hidden=[1, 16], sizes=[48], repeats=12)
    small, large, fed = (design.parts(group) for group in grouped(outcomes, learner="network"))
    assert large.bias_squared < small.bias_squared / 4
    assert large.variance > small.variance
    assert fed.variance < large.variance / 2


def test_only_the_distributed_code_generalises_and_damage_hurts_both(study):
    _, outcomes = study("codes", damage=[0.9])
    whole, cut = {"lesion.links": 0}, {"lesion.links": 0.9}
    assert mean(outcomes, "test_accuracy", code="localist", **whole) == pytest.approx(0.5, abs=0.12)
    assert mean(outcomes, "test_accuracy", code="distributed", **whole) > 0.9
    for code in ("localist", "distributed"):
        assert mean(outcomes, "train_accuracy", code=code, **whole) == 1
        assert mean(outcomes, "train_accuracy", code=code, **cut) < 0.7


def test_a_second_list_wipes_out_the_first_unless_they_are_interleaved(study, library):
    design, outcomes = study("interference")
    alone, mixed = grouped(outcomes)
    assert np.mean(alone.curves("ab_accuracy"), axis=0)[alone.epochs.index(100)] > 0.95
    assert alone.spread("ab_accuracy").mean < 0.1
    assert min(mixed.spread("ab_accuracy").mean, alone.spread("ac_accuracy").mean) > 0.95
    end = finish(snapshot(*finish(reopen(design, library, 0))))
    assert end.test.rows.tolist() == list(range(8))
    assert (end.test.score.accuracy, end.train.score.accuracy) == tuple(outcomes[0].final.values())


def test_hopfield_recall_collapses_between_light_and_heavy_loads(study):
    _, outcomes = study("capacity", units=[200], loads=[0.08, 0.3])
    assert mean(outcomes, "near_accuracy", load=0.08) > 0.95
    assert mean(outcomes, "near_accuracy", load=0.3) < 0.1


def test_hidden_units_help_on_sonar(study):
    _, outcomes = study("sonar", hidden=[0, 12], repeats=1)
    none, twelve = (
        group.spread("test_accuracy").mean for group in grouped(outcomes, test="cross-validation")
    )
    assert (none, twelve) == pytest.approx((0.771, 0.847), abs=0.04)


def test_the_past_tense_dips_and_recovers_and_dips_less_when_verbs_come_gradually(study):
    design, outcomes = study("past-tense", repeats=1)
    sudden, gradual = (design.dip(group) for group in grouped(outcomes))
    assert sudden.before == sudden.last == gradual.last == [1]
    assert sudden.worst[0] < 0.25 < gradual.worst[0]
    assert max(outcomes[0].curves["over_regularised"]) > 2 * max(outcomes[1].curves["over_regularised"])
    assert outcomes[0].details["made_up"]["wug"]["said"] == "wugged"


def test_every_past_tense_survives_its_coding():
    assert all(sounds_in(verb.past_slots) == verb.past for verb in verbs())
    assert len({verb.sounds for verb in verbs()}) == len(verbs()) > 400
    assert sum(bool(verb.irregular_past) for verb in verbs()[:10]) >= 8


@pytest.mark.parametrize(
    ("verb", "group"),
    [
        ("hit", "no change"),
        ("sing", "new vowel"),
        ("build", "new end"),
        ("keep", "new vowel and end"),
        ("go", "another word"),
        ("walk", "adds /t/"),
        ("want", "adds /id/"),
        ("play", "adds /d/"),
    ],
)
def test_verbs_are_classed_by_what_happens_to_their_sounds(verb, group):
    assert BY_SPELLING[verb].group.endswith(f", {group}")


@pytest.mark.parametrize(
    ("sounds", "written"),
    [
        ("W EH N T", "went"),
        ("G OW D", "goed"),
        ("W EH N T IH D", "wented"),
        ("G OW", "go"),
        ("G EH N T", "/gent/"),
    ],
)
def test_answers_are_written_readably(sounds, written):
    assert spoken(BY_SPELLING["go"], tuple(sounds.split()))[0] == written


def test_the_spelling_rules_agree_with_the_dictionary_on_most_real_verbs():
    assert np.mean([pronounce(verb.spelling) == verb.sounds for verb in verbs()]) > 0.7
    assert [with_ed(word) for word in ("stop", "cry", "bake", "fix", "quit")] == [
        "stopped",
        "cried",
        "baked",
        "fixed",
        "quitted",
    ]
