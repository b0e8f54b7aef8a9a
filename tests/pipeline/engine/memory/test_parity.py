import os
import random
import shutil
from dataclasses import asdict

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from pipeline.engine.memory.learner import MemoryClassifier
from pipeline.engine.memory.settings import ALGORITHMS, METRICS, VOTINGS, WEIGHTINGS, Settings
from tests.pipeline.engine.memory.oracle import timbl_labels

pytestmark = pytest.mark.skipif(not shutil.which("timbl") and not os.environ.get("CI"), reason="timbl is not installed")


def random_case(seed, algorithm):
    """A small noisy task with ties, duplicate rows, exact matches and unseen values, and settings for it."""
    rng = random.Random(seed)
    settings = Settings(
        algorithm,
        rng.choice(list(WEIGHTINGS)),
        rng.choice(list(METRICS)),
        k=rng.choice([1, 1, 2, 3, 5, 21]),
        voting=rng.choice(list(VOTINGS)),
        numeric=rng.choice([(), (4,)]),
        ignored=rng.choice([(), (), (1,)]),
        threshold=rng.choice([1, 1, 3]),
        tribl_depth=rng.choice([1, 2]),
        decay=rng.choice([1.0, 4.0]),
    )
    sizes = [2, 3, 4, rng.choice([3, 12]), rng.choice([4, 40])]

    def row(unseen=0):
        return [str(rng.randrange(size + unseen)) for size in sizes]

    rows = [row() for _ in range(rng.randint(25, 90))]
    rows += rng.choices(rows, k=10)
    labels = [rng.choice("CAB") if rng.random() < 0.5 else "ABC"[(int(r[1]) + int(r[3])) % 3] for r in rows]
    queries = [row(unseen=n % 2) for n in range(24)] + rows[-6:]
    return rows, labels, queries[::6] if settings.voting == "inverse_linear" else queries, settings


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@hypothesis_settings(max_examples=40)
@given(seed=st.integers(0, 2**32))
def test_every_label_is_timbls(tmp_path_factory, algorithm, seed):
    rows, labels, queries, settings = random_case(seed, algorithm)
    ours = MemoryClassifier(**asdict(settings)).fit(rows, labels).predict(queries)
    assert ours.tolist() == timbl_labels(tmp_path_factory.mktemp("timbl"), rows, labels, queries, settings)
