base: paper-mams
dataset: lap14
