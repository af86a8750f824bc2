"""Each module here holds one feature's `STEP` from version 1 to version 2. They run in the order of their names."""

from importlib import import_module
from pkgutil import iter_modules

from tdt_app.store.schema.step import Step

_NAMES = sorted(module.name for module in iter_modules(__path__))
STEPS: list[Step] = [import_module(f"{__name__}.{name}").STEP for name in _NAMES]
