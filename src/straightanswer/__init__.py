"""Did they answer the question? Each name's module loads when the name is first used."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from straightanswer.api.agreement import agreement as agreement
    from straightanswer.api.audit import audit as audit
    from straightanswer.api.calibrate import calibrate as calibrate
    from straightanswer.api.corrections import correct as correct
    from straightanswer.api.corrections import export_corrections as export_corrections
    from straightanswer.api.distil import distil as distil
    from straightanswer.api.export import export_neo4j as export_neo4j
    from straightanswer.api.export import export_results as export_results
    from straightanswer.api.export import export_submission as export_submission
    from straightanswer.api.finetune import finetune as finetune
    from straightanswer.api.label import Labelling as Labelling
    from straightanswer.api.label import estimate as estimate
    from straightanswer.api.label import label as label
    from straightanswer.api.label import label_answer as label_answer
    from straightanswer.api.mine import mine as mine
    from straightanswer.api.rates import rates as rates
    from straightanswer.api.read import read as read
    from straightanswer.api.repair import repair as repair
    from straightanswer.api.report import write_report as write_report
    from straightanswer.api.results import Results as Results
    from straightanswer.api.results import load_results as load_results
    from straightanswer.api.run import run as run
    from straightanswer.api.runs import compare_runs as compare_runs
    from straightanswer.api.runs import delete_runs as delete_runs
    from straightanswer.api.runs import differences as differences
    from straightanswer.api.runs import inspect_run as inspect_run
    from straightanswer.api.runs import list_runs as list_runs
    from straightanswer.api.runs import trace as trace
    from straightanswer.api.score import score as score
    from straightanswer.api.train import train as train
    from straightanswer.core.errors import BatchPending as BatchPending
    from straightanswer.core.errors import InputError as InputError
    from straightanswer.core.errors import StraightAnswerError as StraightAnswerError
    from straightanswer.core.exchange import Exchange as Exchange
    from straightanswer.core.result import Result as Result
    from straightanswer.core.taxonomy import Taxonomy as Taxonomy

_NAMES = {
    "api.agreement": ("agreement",),
    "api.audit": ("audit",),
    "api.calibrate": ("calibrate",),
    "api.corrections": ("correct", "export_corrections"),
    "api.distil": ("distil",),
    "api.export": ("export_submission", "export_neo4j", "export_results"),
    "api.finetune": ("finetune",),
    "api.label": ("label", "label_answer", "estimate", "Labelling"),
    "api.mine": ("mine",),
    "api.rates": ("rates",),
    "api.read": ("read",),
    "api.repair": ("repair",),
    "api.report": ("write_report",),
    "api.results": ("Results", "load_results"),
    "api.run": ("run",),
    "api.runs": ("list_runs", "inspect_run", "trace", "compare_runs", "differences", "delete_runs"),
    "api.score": ("score",),
    "api.train": ("train",),
    "core.errors": ("StraightAnswerError", "InputError", "BatchPending"),
    "core.exchange": ("Exchange",),
    "core.result": ("Result",),
    "core.taxonomy": ("Taxonomy",),
}
_MODULES = {name: module for module, names in _NAMES.items() for name in names}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
