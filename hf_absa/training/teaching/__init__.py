"""Fine-tune a checkpoint on a sheet that a user checked."""

from .outcome import Outcome
from .run import teach
