base: static-rest14
bidirectional: false
