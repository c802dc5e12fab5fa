architecture: yoro
encoder: sentence-transformers/all-MiniLM-L6-v2
dataset: aste-lap14
task: triplets
