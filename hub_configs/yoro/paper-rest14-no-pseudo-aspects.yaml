base: paper-rest14
pseudo_aspects: false
