from .config.loader import load_config as load_config
from .results_reader import read_results as read_results
