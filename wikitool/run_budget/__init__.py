"""The call budget: a circuit breaker for sessions that are stuck."""

from wikitool.run_budget.budget import Budget, BudgetStatus
from wikitool.run_budget.recommend import recommend_band
from wikitool.run_budget.sessions import Caller, identify_caller

PUBLIC_MODULES = "budget ledger recommend report sessions"

__all__ = ["Budget", "BudgetStatus", "Caller", "identify_caller", "recommend_band"]
