from ._pandas import pd as pd
from ._special import special as special
from ._stats import stats as stats
