from .analysis import analyze as analyze
from .analysis import write_report as write_report
from .core import AbsaError as AbsaError
from .data import load_absa as load_absa
from .data import push_prepared as push_prepared
from .data import save_prepared as save_prepared
from .inference import AspectSentimentPipeline as AspectSentimentPipeline
from .inference.drawing import explain as explain
from .inference.export import load_exported as load_exported
from .inference.starter_model import starter as starter
from .metrics import AbsaMetric as AbsaMetric
from .metrics import TupleMetric as TupleMetric
from .models.pair import PairConfig as PairConfig
from .models.pair import PairForAspectSentiment as PairForAspectSentiment
from .models.pair import PairProcessor as PairProcessor
from .models.pcb_gcn import PcbGcnConfig as PcbGcnConfig
from .models.pcb_gcn import PcbGcnForAspectSentiment as PcbGcnForAspectSentiment
from .models.pcb_gcn import PcbGcnProcessor as PcbGcnProcessor
from .models.yoro import YoroConfig as YoroConfig
from .models.yoro import YoroForAspectSentiment as YoroForAspectSentiment
from .models.yoro import YoroProcessor as YoroProcessor
from .training import AbsaCollator as AbsaCollator
from .training import AbsaTrainer as AbsaTrainer
from .training import YoroTrainer as YoroTrainer

__version__: str
