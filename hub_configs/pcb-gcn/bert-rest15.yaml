# Not run: it needs a GPU.
base: bert-rest14
dataset: rest15
