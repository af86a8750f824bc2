"""Volume over time: counting it, finding its bursts, and splitting it into a trend and cycles."""

from tdt_app.engine.trends.bursts import expected_and_surprise, is_burst
from tdt_app.engine.trends.cycles import Cycle, Decomposition, decompose
from tdt_app.engine.trends.volume import DAY, period_edges

__all__ = ["DAY", "Cycle", "Decomposition", "decompose", "expected_and_surprise", "is_burst", "period_edges"]
