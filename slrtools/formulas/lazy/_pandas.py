import pandas as pd

__all__ = ["pd"]
