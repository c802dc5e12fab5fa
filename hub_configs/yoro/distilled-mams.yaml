# Its teachers must be trained first. Of the RoBERTa recipes, this base has the highest validation accuracy.
base: roberta-mams-longer-stronger
num_train_epochs: 6
teachers:
  - runs/yoro/roberta-mams-longer-stronger/seed-1
  - runs/yoro/roberta-mams-longer-stronger/seed-2
  - runs/yoro/roberta-mams-longer-stronger/seed-3
  - runs/yoro/modernbert-mams/seed-1
  - runs/yoro/modernbert-mams/seed-2
  - runs/yoro/modernbert-mams/seed-3
