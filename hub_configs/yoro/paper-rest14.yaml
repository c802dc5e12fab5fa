base: paper-mams
dataset: rest14
