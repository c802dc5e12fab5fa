base: paper-lap14
fusion: false
