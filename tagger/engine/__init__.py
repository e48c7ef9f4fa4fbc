"""Tagger's methods, arrays in and arrays out. docs/reference/python.md has examples.

Names are imported when first used, so that the light modules of this package load without SciPy.
"""

from importlib import import_module
from typing import Any

_PUBLIC = {
    "photos": ("Photos", "Decisions"),
    "ranking": ("Ranker", "fit"),
    "propagation.context": ("Context",),
    "ontology": ("Ontology", "EventClass"),
    "propagation.network": ("Network", "context_network"),
    "propagation.transfer": ("Transfers", "Decay", "AddressTable", "transfer_ratios"),
    "propagation.neighbours": ("Links", "within_reach"),
    "propagation.iteration": ("propagate",),
    "graphs.convergence": ("Solution",),
    "graphs.pagerank": ("page_rank",),
    "graphs.diffusion": ("diffuse",),
    "graphs.community": ("Community", "search_community", "companionship"),
}
_MODULE_OF = {name: module for module, names in _PUBLIC.items() for name in names}
__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
