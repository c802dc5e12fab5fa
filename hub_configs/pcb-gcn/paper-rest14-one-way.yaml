base: paper-rest14
bidirectional: false
