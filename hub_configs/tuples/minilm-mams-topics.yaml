architecture: yoro
encoder: sentence-transformers/all-MiniLM-L6-v2
dataset: mams-topics
task: topics
