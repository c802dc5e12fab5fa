base: static-rest14
enhancement: none
