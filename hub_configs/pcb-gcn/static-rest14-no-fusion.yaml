base: static-rest14
fusion: false
