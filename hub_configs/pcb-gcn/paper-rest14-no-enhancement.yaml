base: paper-rest14
enhancement: none
