base: paper-rest14
dataset: lap14
