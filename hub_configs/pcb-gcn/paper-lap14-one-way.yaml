base: paper-lap14
bidirectional: false
