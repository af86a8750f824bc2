"""The live filter for a pair of methods. Only the one that is chosen is imported."""

from tdt_app.engine.pairs import AUTO, Pair
from tdt_app.engine.routing.contract import Router


def router_for(pair: Pair) -> Router:
    if pair.filter == AUTO:
        from tdt_app.engine.routing.auto import AutoRouter

        return AutoRouter()
    from tdt_app.engine.routing.classical.router import ClassicalRouter

    return ClassicalRouter(pair)
