base: paper-rest14
fusion: false
