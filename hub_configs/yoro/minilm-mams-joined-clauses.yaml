base: minilm-mams
join_clauses: 0.3
