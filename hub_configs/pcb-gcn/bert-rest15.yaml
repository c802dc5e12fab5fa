base: bert-rest14
dataset: rest15
