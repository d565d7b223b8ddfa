"""What makes two snapshots, or two evaluations, the same."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import msgspec

from extractor.model.config import Config
from extractor.model.tree import Model
from extractor.model.verdicts import Verdict

_LINE_NUMBER = re.compile(r'"line":\d+')


@dataclass(frozen=True)
class Judgement:
    """A verdict with what it judged."""

    verdict: Verdict
    project: str
    path: str
    snapshot: str
    inputs_digest: str
    """Of all that the evaluator was given, its policy included."""
    result_digest: str
    """Tells verdicts apart when only another unit has changed."""


def judgements(
    verdicts: Sequence[Verdict], model: Model, *, project: str, selection: str, config: Config
) -> list[Judgement]:
    """A verdict that names no unit has judged the whole model."""
    folders = {unit.name: unit.path for unit in model.units}
    parts = _parts_by_unit(model)
    snapshots = {
        name: _snapshot(project, name, parts.get(name, model))
        for name in {verdict.unit for verdict in verdicts}
    }
    settings = _digest(_canonical(msgspec.structs.replace(config, store=None)))

    def judgement(verdict: Verdict) -> Judgement:
        path = _narrower(folders.get(verdict.unit, "."), selection)
        snapshot = snapshots[verdict.unit]
        inputs = (snapshot, path, settings, verdict.evaluator, verdict.policy, verdict.inputs)
        digests = _digest(_canonical(inputs)), _digest(_canonical(verdict))
        return Judgement(verdict, project, path, snapshot, *digests)

    return [judgement(verdict) for verdict in verdicts]


def _parts_by_unit(model: Model) -> dict[str, object]:
    parts: dict[str, list[object]] = defaultdict(list)
    unit_of = {file.path: file.unit for file in model.files}
    for unit in model.units:
        parts[unit.name].append(unit)
    for records in (model.cards, model.modules, model.files):
        for record in records:
            parts[record.unit].append(record)
    for gap in model.gaps:
        if gap.path in unit_of:
            parts[unit_of[gap.path]].append(gap)
    return dict(parts)


def _snapshot(project: str, unit: str, records: object) -> str:
    """Line numbers are left out, so that editing a comment makes no new snapshot."""
    return _digest(_LINE_NUMBER.sub("", _canonical((project, unit, records))))


def _narrower(folder: str, selection: str) -> str:
    return selection if folder == "." or selection.startswith(f"{folder}/") else folder


def _canonical(value: object) -> str:
    # msgspec's own encoder refuses the surrogates that stand for an undecodable file name.
    plain = msgspec.to_builtins(value, order="deterministic", enc_hook=tuple)
    return json.dumps(plain, separators=(",", ":"))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
