# What `hf-absa train` does with no flag but these.
architecture: yoro
encoder: sentence-transformers/all-MiniLM-L6-v2
dataset: mams
