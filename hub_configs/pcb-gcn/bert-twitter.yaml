base: bert-rest14
dataset: twitter
