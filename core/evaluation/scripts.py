"""The script of labelled writing, where its index does not state one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.analysis.page import analyse
from core.arrays import thinned
from core.evaluation.dataset import Row
from core.evaluation.validate import Map
from core.evidence.calibration import SCRIPTS
from core.evidence.style import profile_with
from core.model import Model

FILES_READ = 9  # of a collection


def with_scripts(rows: Sequence[Row], map_: Map) -> list[Row]:
    """Rows without a script get the one that the model reads in most of a few of their like."""
    unstated = [row for row in rows if not row.script]
    read = {}
    for collection in dict.fromkeys(row.collection for row in unstated):
        own = [row for row in unstated if row.collection == collection]
        jobs = [(own[number],) for number in thinned(np.arange(len(own)), FILES_READ)]
        read[collection] = SCRIPTS[int(np.mean(map_("Reading the script", _in_arabic, jobs)) > 0.5)]
    return [row if row.script else replace(row, script=read[row.collection]) for row in rows]


def _in_arabic(model: Model, row: Row) -> bool:
    return profile_with([analyse(row.exhibit(), model)], model.weights).in_arabic.item()
