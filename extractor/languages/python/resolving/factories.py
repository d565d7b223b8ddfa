"""Whether a call may make a class, judged without following it: most cannot."""

from extractor.languages.python.ledger import Call, Function, Lambda
from extractor.languages.python.matchers import decorator_for, maker_for
from extractor.languages.python.resolving.attributes import attribute_chain
from extractor.languages.python.resolving.calls import (
    needs_its_arguments,
    new_classes,
    run_with_unknown_arguments,
)
from extractor.languages.python.resolving.objects import PyFunction
from extractor.languages.python.resolving.scopes import Place
from extractor.languages.python.resolving.statements import imported
from extractor.languages.python.resolving.values import (
    AbstractValue,
    Either,
    Partial,
    Value,
    outcomes,
)


class Factories:
    def __init__(self) -> None:
        self._known: dict[AbstractValue, bool] = {}

    def may_make(self, callee: Value, place: Place) -> bool:
        if not isinstance(callee, AbstractValue):
            return False
        if callee not in self._known:
            self._known[callee] = False  # Recursion adds nothing.
            self._known[callee] = self._judge(callee, place)
        return self._known[callee]

    def may_give(self, call: Call, place: Place) -> bool:
        """Whether a class may be made by the call, among its arguments, or by one of them."""
        callee = place.evaluate(call.callee)
        if self.may_make(callee, place):
            return True
        for inner in call.arguments[:2]:
            if isinstance(inner, Call) and self.may_give(inner, place):
                return True
            is_passed = isinstance(callee, PyFunction) and isinstance(inner, str)
            if is_passed and isinstance(passed := place.evaluate(inner), PyFunction):
                return self.may_make(passed, place)
        return False

    def _judge(self, callee: AbstractValue, place: Place) -> bool:
        if isinstance(callee, Either):
            return any(self.may_make(each, place) for each in outcomes(callee))
        if isinstance(callee, Partial):
            return self.may_make(callee.callee, place)
        if maker_for(callee, 3, place) or decorator_for(callee):
            return True
        if not isinstance(callee, PyFunction) or callee.node.body is None:
            return False
        if isinstance(callee.node, Lambda):
            return isinstance(callee.node.body, Call)
        # The ledger does not list calls through `cls`, or a variable of an outer function.
        is_opaque = "class" in callee.sorts or callee.place.scope.kind == "function"
        if callee.node.declares and not (
            is_opaque or callee.node.reaches_out or needs_its_arguments(callee)
        ):
            return bool(new_classes(run_with_unknown_arguments(callee)))
        return is_opaque or callee.node.declares or self._calls_one(callee.node, callee.place)

    def _calls_one(self, function: Function, place: Place) -> bool:
        around = place.scope.module.scope.end()
        local = {step.binds: step for step in function.imports}
        for reference in function.references:
            if reference.kind == "constructs":
                first, *rest = reference.name.split(".")
                callee = (
                    imported(local[first], around) if first in local else around.evaluate(first)
                )
                if self.may_make(attribute_chain(callee, rest, around), around):
                    return True
        return False
