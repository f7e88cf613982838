"""Simple linear regression, with the steps of each calculation shown.

>>> import slrtools as slr
>>> slr.fit([1, 2, 3, 4], [2, 3, 5, 6]).slope
1.4

`__init__.pyi` lists the public names. Each is imported on first access.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
