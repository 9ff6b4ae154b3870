"""Reads which step's result shows at the work area, for tasks whose steps differ in what they leave behind."""

from .fitting import fit_results, is_cyclic
from .progress import ResultProgress
from .reader import ResultReader
from .takes import ResultTake

__all__ = ["ResultProgress", "ResultReader", "ResultTake", "fit_results", "is_cyclic"]
