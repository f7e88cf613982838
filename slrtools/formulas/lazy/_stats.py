from scipy import stats

__all__ = ["stats"]
