# The topic modules, which `slrtools` re-exports.
from . import anova as anova
from . import combinations as combinations
from . import conditional as conditional
from . import inference as inference
from . import influence as influence
from . import least_squares as least_squares
from . import likelihood as likelihood
from . import mle as mle
from . import prediction as prediction
from . import properties as properties
