"""The baseline: breaches that are accepted for now, and entries that no longer are breaches."""

from collections.abc import Callable

from extractor.checks.globs import prefixes
from extractor.model.policy import BreachKey
from extractor.model.tree import Model


def entry_locator(model: Model) -> Callable[[BreachKey], str]:
    """Where in the tree an entry belongs, so that PATH can select it.

    Its class or module may be gone. Then it is the nearest one around it, or else its unit.
    """
    paths = {(unit.name, ""): unit.path for unit in model.units}
    paths.update({(module.unit, module.name): module.path for module in model.modules})
    paths.update({(card.unit, card.name): card.path for card in model.cards})

    def locate(entry: BreachKey) -> str:
        around = ((entry.unit, name) for name in (*prefixes(entry.name), ""))
        return next((paths[key] for key in around if key in paths), ".")

    return locate


def stale_message(entry: BreachKey) -> str:
    subject = f"{entry.name} -> {entry.target}" if entry.target else entry.name
    state = "undecided" if entry.undecided else "a breach"
    return (
        f"{entry.rule}: {subject} is no longer {state}, or has another name now."
        " Delete this line, or run `system-model check --update-baseline`."
    )
