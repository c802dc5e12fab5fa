architecture: yoro
encoder: sentence-transformers/all-MiniLM-L6-v2
dataset: asqp-rest16
task: quads
