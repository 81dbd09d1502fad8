"""What every estimator does around its work."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

from joblib import effective_n_jobs

from topiccli.api.frontend import current_frontend
from topiccli.machine import usable_cores
from topiccli.parameters import parameters_of
from topiccli.runtime.progress import listening


def checked_options(estimator: object, definer: Callable[..., Any], names: Mapping[str, str]) -> dict[str, Any]:
    """Its parameters that are set, as the options that `names` maps them to. An error names the parameter."""
    options = {parameter.name: parameter for parameter in parameters_of(definer)}
    return {
        option: replace(options[option], name=name).checked(value)
        for name, option in names.items()
        if (value := getattr(estimator, name)) is not None
    }


def jobs_of(n_jobs: int | None) -> int:
    """As everywhere in scikit-learn, None is one core and -1 is all."""
    return min(int(effective_n_jobs(n_jobs)), usable_cores())


def reporting(verbose: int) -> AbstractContextManager[None]:
    return listening(current_frontend().listener(is_quiet=not verbose))
