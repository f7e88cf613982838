"""Answer keys: expected answers, tolerances, known mistakes and errors carried forward.

``__init__.pyi`` lists the public names. Each is imported on first access, so that a command that
only reads stored verdicts does not import NumPy.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
