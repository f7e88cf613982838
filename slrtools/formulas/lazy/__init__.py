"""pandas and SciPy, imported on first access: `lazy.pd`, `lazy.special` and `lazy.stats`.

They are slow to import, and a fit needs only NumPy. `lazy_loader.load` is not used, because it
puts a placeholder in `sys.modules`: a user's `from pandas.errors import ...` would then execute
that submodule twice.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
