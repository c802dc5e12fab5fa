architecture: yoro
encoder: sentence-transformers/all-MiniLM-L6-v2
dataset: aste-rest15
task: triplets
